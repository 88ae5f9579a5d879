# Time rpart on a saved table, and print the seconds and the number of leaves.
# Arguments: table.csv method cp minsplit minbucket maxdepth xval samples.csv|none
library(rpart)
args <- commandArgs(trailingOnly = TRUE)
table <- read.csv(args[1], na.strings = "", stringsAsFactors = TRUE)
weight <- if (anyNA(table$weight)) NULL else table$weight
table$weight <- NULL
if (args[2] == "class") table$y <- factor(table$y)
limits <- as.numeric(args[3:7])
control <- rpart.control(cp = limits[1], minsplit = limits[2], minbucket = limits[3],
                         maxdepth = limits[4], xval = limits[5], maxcompete = 0)
tables <- list(table)
if (args[8] != "none") {
  tables <- lapply(read.csv(args[8], header = FALSE), function(rows) table[rows + 1, ])
}

times <- c()
while (length(times) < 25 && sum(times) < 4) {
  start <- Sys.time()
  fits <- lapply(tables, function(rows) {
    rpart(y ~ ., rows, weights = weight, method = args[2], control = control)
  })
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
cat(min(times), sum(sapply(fits, function(fit) sum(fit$frame$var == "<leaf>"))))
