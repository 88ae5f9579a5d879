# Record what rpart makes of the bundled data, for the lessons and tests to compare with.
# Run from the project's root: Rscript tools/record_rpart.R
library(rpart)

read <- function(name) {
  read.csv(sprintf("treelab/data/%s.csv", name), na.strings = "", stringsAsFactors = TRUE)
}
record <- function(table, name) {
  write.csv(table, sprintf("treelab/course/rpart/%s.csv", name), row.names = FALSE)
}

plots <- read("biomass")
fit_biomass <- function(...) rpart(biomass ~ temperature + moisture, plots, cp = 0, ...)
set.seed(2020)
large <- fit_biomass(minsplit = 10, minbucket = 5)
record(large$cptable, "biomass_cp")
record(data.frame(
  depth_three = predict(fit_biomass(maxdepth = 3, minsplit = 20, minbucket = 10)),
  large = predict(large),
  weighted = predict(rpart(biomass ~ temperature + moisture, plots, weights = true_mean, cp = 1e-9))
), "biomass")

passengers <- read("titanic")
set.seed(2026)
train <- unlist(lapply(split(seq_len(nrow(passengers)), passengers$survived), function(rows) {
  sort(rows[sample.int(length(rows), floor(0.75 * length(rows)))])
}))
fit_titanic <- function(...) rpart(survived ~ ., passengers[train, ], method = "class", ...)
survival <- function(fit) predict(fit, passengers)[, "survived"]
set.seed(2026)
large <- fit_titanic(cp = 0, minsplit = 10)
record(large$cptable, "titanic_cp")
# At cp = 0, rpart would keep splits that save nothing but rounding error.
weighted <- rpart(survived ~ ., passengers[train, ], weights = 1 + sqrt(train) %% 1, cp = 1e-9)
costly <- fit_titanic(cp = 1e-9, parms = list(loss = rbind(c(0, 1), c(2.7, 0))))
record(data.frame(
  is_training = seq_len(nrow(passengers)) %in% train,
  large = survival(large),
  default = survival(fit_titanic()),
  entropy = survival(fit_titanic(cp = 0, parms = list(split = "information"))),
  weighted = survival(weighted),
  costly = survival(costly),
  costly_class = predict(costly, passengers, type = "class")
), "titanic")

penguins <- read("penguins")
mass <- rpart(body_mass ~ . - year, penguins[!is.na(penguins$body_mass), ], cp = 0)
species <- rpart(species ~ . - year, penguins, cp = 0)
record(data.frame(mass = predict(mass, penguins), predict(species, penguins)), "penguins")
