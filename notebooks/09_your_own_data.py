# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---
# %% [markdown] unchecked={"70": "an estimate of working time", "85": "an estimate of working time"}
# # Lesson 9. Your own data
#
# A colleague sends you a spreadsheet from a survey of a rare orchid, and asks where else to look
# for it. How do you get from that file to a tree that you can trust?
#
# By the end you can:
#
# - read a messy file, and catch the faults that give no error;
# - choose folds that suit the way the data were collected;
# - prune a tree without losing a rare class;
# - take a CSV file of your own to a drawn, honestly scored and saved tree.
#
# Allow about 70 minutes for the first part and 85 for the second, exercises included, and half an
# hour more for exercise 9.7. If you have come back only for the code, go to "The template", near
# the end.
#
# ## Part 1. From a file to fair folds
#
# ### Look at the file first
#
# The survey is simulated, so that we can check our answers. So are its faults, but each of them is
# common in real files. We write it into a temporary folder, which Python deletes when the notebook
# shuts down.

# %%
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import charts, check, folded, show, survey_export

scratch = TemporaryDirectory()
folder = Path(scratch.name)

# %% [markdown]
# Before pandas reads a file, read its first lines yourself. Any text editor will do.

# %%
export = folder / "export.csv"
export.write_text(survey_export().read())
for line in export.read_text().splitlines()[:5]:
    print(line)

# %% [markdown]
# Each row is a quadrat, with its label in `plot_id`, the site that it lies in, and whether the
# orchid was found there. There is a title above the header. Semicolons separate the columns,
# because the comma is the decimal mark. Dates have the day first.
#
# Let us begin carelessly, and mend only the layout.

# %%
from textwrap import fill

raw = pd.read_csv(export, skiprows=1, sep=";")
try:
    tl.ClassificationTree().fit(raw[["ph", "date"]], raw["orchid"])
except ValueError as error:
    for line in str(error).splitlines():
        print(fill(line, 76))

# %% [markdown]
# pandas has left both columns as text. A tree would treat each pH value as a level with no order,
# and could not ask whether the pH is high. No such tree could be right, so treelab refuses, and
# names the columns.
#
# Other oddities may be slips or may be meant. Then treelab fits the column as it was typed, and
# warns you. We catch the warning here only to print it neatly.

# %%
import warnings

with warnings.catch_warnings(record=True) as caught:
    tl.ClassificationTree().fit(raw[["habitat"]], raw["orchid"])
for warning in caught:
    print(fill(str(warning.message), 76))

# %% [markdown]
# Here "Fen" and "fen" are one habitat. But in a column of genotypes, `AA` and `aa` would be
# different things, so the decision is yours.

# %% [markdown] tags=["quick-question"]
# **Quick question.** treelab takes a column of dtype `category` as it is. What happens if you get
# rid of the error with `raw["ph"].astype("category")`?
#
# <details><summary>The tree cuts pH as a number</summary>
#
# No. That needs the decimal commas to be read. A category is only a set of labels.
#
# </details>
# <details><summary>The tree fits, and treats the pH values as unrelated labels</summary>
#
# Yes. It may group any values with any others, and cannot place a value that it has not seen. The
# error has gone, and the fault is still there.
#
# </details>
# <details><summary>The same error comes back</summary>
#
# No. You have told treelab that you mean these to be levels, and it believes you.
#
# </details>

# %% [markdown]
# ### Faults that give no error
#
# Some faults leave a table that looks healthy. So check the missing values, the levels and the
# range of each column against what you know.

# %%
print("missing grazing:", raw["grazing"].isna().sum(), "of", len(raw))
print("levels of grazing:", sorted(raw["grazing"].dropna().unique()))
print("lowest moisture:", raw["moisture"].min())

# %% [markdown]
# The surveyors always recorded grazing, yet 1,346 values are missing. They wrote "None" for
# ungrazed quadrats, which pandas takes for a missing value. And a moisture of -999 is the meter's
# code for a failed reading, which a tree would take for very dry ground.
#
# Here are two more faults, in a tiny file from the same office. Both areas are around a thousand
# square metres, and both days are in April.

# %%
tiny = folder / "tiny.csv"
tiny.write_text("area;date\n1.250;03/04/2025\n980;05/04/2025")
misread = pd.read_csv(tiny, sep=";", parse_dates=["date"])
print("areas:", misread["area"].tolist())
print("months:", misread["date"].dt.month_name().tolist())

# %% [markdown]
# A point that marked thousands has shrunk an area to 1.25, and the days have become months. Once
# the file has been read, the evidence is gone. Only someone who knows the data can catch this.
#
# So tell pandas exactly what counts as missing, and how numbers are written.

# %%
survey = pd.read_csv(
    export,
    skiprows=1,
    sep=";",
    decimal=",",
    keep_default_na=False,  # so that "None" stays a level
    na_values=["", "n.d.", "-999"],  # "n.d." is pH "not determined"
)

# %% [markdown]
# Then say how dates are written, and give each habitat one spelling. Grazing has a natural order.
# If we declare that, the tree will cut it only along the order.

# %%
survey["date"] = pd.to_datetime(survey["date"], format="%d/%m/%Y")
survey["habitat"] = survey["habitat"].str.strip().str.lower()
order = ["None", "Light", "Heavy"]
survey["grazing"] = pd.Categorical(survey["grazing"], order, ordered=True)
gaps = survey.isna().sum()
print(gaps[gaps > 0].to_dict())

# %% [markdown]
# Only the real gaps are left, in pH and moisture. They can stay, since the tree routes such rows
# as in [lesson 5](05_pruning_a_classifier.ipynb). Your own file will have other habits.
# [Reading files](../docs/reading-files.md) lists the usual ones, each with its repair.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Had we left the code for a failed reading in the moisture column, where would
# a split on moisture send those quadrats?
#
# <details><summary>Wherever a surrogate says</summary>
#
# No. Surrogates are for missing values, and the code looks like any other number.
#
# </details>
# <details><summary>Nowhere, since trees ignore outliers</summary>
#
# No. A tree ignores how far out a value lies, but not on which side it lies.
#
# </details>
# <details><summary>Always to the dry side</summary>
#
# Yes. The code is below every real reading, so even a very wet quadrat would count as dry.
#
# </details>

# %% [markdown]
# ### Choose the predictors
#
# Ask two things of each column. Will I know it when I have to predict? And will it mean the same
# for the new rows?
#
# Our colleague wants to search *new sites*. `plot_id` and `site` are labels that will never come up
# again, so they go. So does `date`, which describes this year's visit and not the ground.

# %%
orchid_X = survey[["elevation", "habitat", "grazing", "ph", "moisture"]]
orchid_y = survey["orchid"]
sites = survey["site"]

# %% [markdown]
# Above all, look for a column that was filled in after the outcome, or because of it. This is
# another kind of the leakage that we met in [lesson 6](06_tuning_and_honest_error.ipynb): the
# column gives the answer away. The tree will score superbly, even on held-out rows, and will be
# useless on the day when the column is not yet known.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A hospital wants to predict, on admission, who will need surgery. Which column
# must go?
#
# <details><summary>The number of nights in hospital</summary>
#
# Yes. It is known only afterwards, and surgery makes it larger.
#
# </details>
# <details><summary>Blood pressure on admission, which is often missing</summary>
#
# No. It is known in time, and a tree can cope with the gaps.
#
# </details>
# <details><summary>Age, which nobody can change</summary>
#
# No. A predictor has to be known in time. It does not have to be something that we control.
#
# </details>

# %% [markdown]
# ### Folds that match the question
#
# The quadrats come in sites. Count the finds at each.

# %%
finds = (orchid_y == "present").groupby(sites).sum()
print(f"{len(finds)} sites of {len(survey) // len(finds)} quadrats")
print(f"sites with no orchid: {(finds == 0).sum()}")
print(f"finds at the best site: {finds.max()}")

# %% [markdown]
# There is none at 42 of the 100 sites, while the best has it in 27 of its 40 quadrats. Quadrats at
# one site share much that nobody measured, such as whether seed ever arrived. Rows that belong
# together like this are a **group**. The visits of one patient are a group, and so are the pupils
# of one school.
#
# The cross-validation of [lesson 4](04_overfitting_and_pruning.ipynb) deals rows into folds at
# random. A held-out quadrat then has neighbours in the training set, and a tree can predict it just
# by recognising the site. **Grouped cross-validation** holds out whole groups instead.

# %% tags=["hide-input"]
from treelab.course.pictures.sites import held_out

show(
    held_out(),
    "folds-by-site",
    title="Random folds leave a quadrat's neighbours in training",
    caption="Each square is a quadrat. The dark ones are held out, and the pale ones are the "
    "training set.",
    alt="Two rows of five small sites. In the top row, held-out quadrats are scattered among "
    "training quadrats of the same sites. In the bottom row, one whole site is held out.",
)

# %% [markdown]
# We dropped the `site` column, so how could a tree recognise a site? Through any predictor that is
# nearly constant within one, such as elevation. In the simulation, elevation has no effect on the
# orchid. So let us give a tree elevation alone, and cross-validate it both ways. `groups=` takes a
# label for each row.
#
# We prune by impurity, for a reason that the second part explains. `xerror` is then the Brier score
# of [lesson 6](06_tuning_and_honest_error.ipynb), as a share of the root's.


# %%
def elevation_errors(data, groups):
    tree = tl.ClassificationTree(cp=0, prune_by="impurity")
    X = data[["elevation"]]
    table = tl.cp_table(tree, X, data["orchid"], groups=groups)
    return table.set_index("leaves")["xerror"]


# %%
at_random = elevation_errors(survey, groups=None)
by_site = elevation_errors(survey, groups=sites)
print(f"lowest xerror, random folds:  {at_random.min():.3f}")
print(f"lowest xerror, folds by site: {by_site.min():.3f}")

# %% tags=["hide-input"]
errors = pd.DataFrame({"random folds": at_random, "folds by site": by_site})
errors = errors.rename_axis("number of leaves")
ax = charts.lines(errors, "xerror", above={"folds by site": 130}, below={"random folds": 100})
charts.mark(ax, "no better than the root", y=1)
show(
    ax,
    "random-against-site-folds",
    title="Random folds reward a tree for recognising sites",
    caption="Cross-validated error of trees that know only elevation, which has no effect on the "
    "orchid.",
    alt="As leaves are added, the error under random folds drops below that of the root. With "
    "folds by site it rises above it and stays there.",
)

# %% [markdown]
# Random folds report an error as low as 0.935, so the tree seems to have learnt something. With
# folds by site, no tree gets below 1.004. Is that just this survey? We simulate fresh ones, and
# see what each kind of fold reports.

# %%
from treelab.course.survey import simulate_survey

fresh = [simulate_survey(100, seed) for seed in range(1, 21)]
random_best = [elevation_errors(s, None).min() for s in fresh]
site_best = [elevation_errors(s, s["site"]).min() for s in fresh]
for name, best in [("random", random_best), ("by site", site_best)]:
    below = f"below one in {np.sum(np.less(best, 1))} of {len(best)}"
    print(f"{name}: mean {np.mean(best):.3f}, {below}")

# %% [markdown]
# With random folds the lowest `xerror` averages 0.915, and is below one in all 20 surveys. With
# folds by site it averages 1.004, and is never below one. Neither is miscalculated. Random folds
# tell us how well we would predict new quadrats *at these sites*, where recognising the site
# really does help. Folds by site tell us how well we would do at *new sites*. Hold out whatever
# will be new.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You have ten blood samples from each of many patients, and want to diagnose
# new patients. What should a fold hold out?
#
# <details><summary>One sample from every patient</summary>
#
# No. The tree would have seen every held-out patient nine times, and could just recognise them.
#
# </details>
# <details><summary>All the samples of some patients</summary>
#
# Yes. Patients are what will be new, so patients are the groups.
#
# </details>
# <details><summary>Random samples, once the patient's name has been dropped</summary>
#
# No. Age and height can give a patient away, as elevation gave away a site.
#
# </details>

# %% [markdown]
# ### Summary of part 1
#
# - Look at the file, and tell pandas how it is written.
# - Check the missing values, levels and ranges against what you know. Some faults give no error.
# - Drop labels, and anything that you will not know when you predict.
# - Hold out whatever will be new: sites, patients, schools.
#
# ### Pitfalls of part 1
#
# - **Silencing an error with `.astype("category")`.** Do that only for true categories.
# - **Leaving a code for "failed reading" as a number.** The tree takes it for a measurement.
# - **Keeping a column that is filled in after the outcome.** No choice of folds will expose it.
# - **Random folds, when the groups will be new.** They answer an easier question than yours.
#
# ### Exercise 9.1 ★ Another file
#
# A second team saves its files differently. `second_export()` gives you their file, already open,
# and `pd.read_csv` takes that in place of a name. Look through the whole of it, and read it
# properly. Report the mean pH to three decimals, the highest elevation, and the number of ungrazed
# quadrats.
#
# <details><summary>Hint</summary>
#
# `print(second_export().read())` shows the text. Look for the separator, the mark for a missing
# value, and commas inside numbers. Then remember what became of "None".
#
# </details>

# %%
from treelab.course import second_export

mean_ph = ...
highest = ...
n_ungrazed = ...
check("9.1", (mean_ph, highest, n_ungrazed))


# %% tags=["hide-cell"]
# Solution to exercise 9.1
def solution():
    second = pd.read_csv(
        second_export(),
        sep="\t",
        thousands=",",
        keep_default_na=False,
        na_values="?",
    )
    mean_ph = second["ph"].mean()
    highest = second["elevation"].max()
    n_ungrazed = (second["grazing"] == "None").sum()
    print(f"mean pH {mean_ph:.3f}, {highest} m, {n_ungrazed} ungrazed")
    return mean_ph, highest, n_ungrazed


with folded():
    check("9.1", solution())

# %% [markdown]
# ### Exercise 9.2 ★ Spot the leak
#
# Next year's file has four more columns. You want to predict, before the flowering season, which
# quadrats at new sites hold the orchid. Which column would give a superb cross-validated score,
# even with folds by site, and a useless tree?
#
# - **a.** The slope of the quadrat, from a map.
# - **b.** The number of photographs of flowers taken in the quadrat.
# - **c.** The name of the site's owner.
# - **d.** The depth of the soil, which is missing for many quadrats.
#
# <details><summary>Hint</summary>
#
# When does each value become known?
#
# </details>

# %%
choice = ...  # a letter, in quotes
check("9.2", choice)

# %% tags=["hide-cell"]
# Solution to exercise 9.2
# The photographs are a result of finding the orchid. No choice of folds
# can expose that, since the held-out rows have the column filled in too.
with folded():
    check("9.2", "b")


# %% [markdown]
# ### Exercise 9.3 ★★ Folds by site
#
# Write a function that returns a fold number for each row, counting from zero. Sort the distinct
# sites, and deal them out in turn to the `k` folds, like cards. `sites` is a NumPy array of names.
#
# <details><summary>Hint</summary>
#
# `np.unique(sites, return_inverse=True)` returns two arrays. The second gives each row the position
# of its site in the sorted list.
#
# </details>


# %%
def site_folds(sites, k):
    return ...


check("9.3", site_folds)


# %% tags=["hide-cell"]
# Solution to exercise 9.3
def solution(sites, k):
    _, position = np.unique(sites, return_inverse=True)
    return position % k


with folded():
    check("9.3", solution)

# %% [markdown]
# ### Exercise 9.5 ★★ Which folds?
#
# A warden looks after the surveyed sites, and wants to know which *other quadrats in them* to
# search. A consultant wants to rank sites that nobody has visited. Which folds should each of them
# use, and may either keep `site` as a predictor? Answer in three or four sentences.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# For the warden only the quadrats are new, so random folds imitate the job. She may keep `site`,
# since she will know it, and a site's luck carries over to its other quadrats. (So many levels
# can also win splits by luck, but her folds will show whether they help.) For the consultant the
# sites are new, so he must hold out whole sites, and `site` is useless to him because its levels
# will never come up again. He should expect a worse score than hers, as his is the harder
# question.
#
# Look for:
#
# - Random folds for the warden and folds by site for the consultant, each because of what is new.
# - `site` is a fair predictor only where the same sites come back.
# - Neither kind of fold is right for every purpose.
#
# </details>

# %% [markdown]
# ## Part 2. From a table to a saved tree
#
# Run the cells above first.
#
# ### A rare class
#
# How often is the orchid found?

# %%
print(orchid_y.value_counts().to_dict())
print(f"absent: {np.mean(orchid_y == 'absent'):.1%}")

# %% [markdown]
# The orchid is absent from 93.8% of the quadrats, so a model that never finds it has that accuracy.
# Accuracy is little help here. What our colleague needs is a probability, to say where a search is
# most worthwhile.
#
# A rare class can mislead pruning too. Take an example that is small enough for a pencil: an event
# that happens to 1% of one half of the rows, and to 9% of the other half.

# %%
rates = pd.Series({"low": 0.01, "high": 0.09})
halves = pd.DataFrame({"rows": 2500, "rate": rates})
halves.loc["both"] = [5000, 0.05]
halves["mistakes"] = halves["rows"] * halves["rate"]
halves["Brier"] = halves["rate"] * (1 - halves["rate"])
halves

# %% [markdown]
# A split that finds nine times the rate of events is well worth having. There are two ways to lose
# it.
#
# *Pruning by error.* Both halves predict "no event", so every event is a mistake. The root makes
# 250 mistakes, and the two leaves make 25 + 225 = 250. The split saves nothing, and goes. As in
# [lesson 5](05_pruning_a_classifier.ipynb), the cure is to prune by impurity.
#
# *The 1-SE rule.* A leaf that predicts its own rate $p$ has a Brier score of $p(1 - p)$, which is
# half its Gini impurity. The root scores 0.0475. The leaves score 0.0099 and 0.0819, and we average
# those, as the halves are the same size.

# %%
after = halves.loc[["low", "high"], "Brier"].mean()
saved_share = 1 - after / halves.loc["both", "Brier"]
print(f"Brier score after the split: {after:.4f}, {saved_share:.1%} lower")

# %% [markdown]
# That makes 0.0459, only 3.4% below the root. Even in the high half, nobody can say *which* rows
# will have the event, so most of the error stays. Now compare that saving with the standard error.
# We simulate such a table, and add a predictor of pure noise.


# %%
def rare_table(seed):
    rng = np.random.default_rng(seed)
    is_high = rng.random(5000) < 0.5
    event = rng.random(5000) < np.where(is_high, 0.09, 0.01)
    return pd.DataFrame({"high": is_high, "noise": rng.random(5000)}), event


# %%
large = tl.ClassificationTree(cp=0, prune_by="impurity")
table = tl.cp_table(large, *rare_table(0))
table.set_index("leaves")[["xerror", "xstd"]].head(2).round(3)

# %% [markdown]
# The split lowers `xerror` from 1.000 to 0.965, about as the pencil said. But the standard error is
# 0.057, so the root is within one standard error of it.
#
# Here `xstd` mostly measures luck in the number of events, which raises or lowers both trees'
# errors together. The paired comparison of [lesson 4](04_overfitting_and_pruning.ipynb) would
# cancel that luck. The 1-SE rule does not, and settles for the root.
#
# The other choice, `cp="minimum"`, takes the
# lowest `xerror`. We try three recipes on the same 20 tables, and count how often each keeps the
# real split.

# %%
tables = [rare_table(seed) for seed in range(20)]


def times_kept(**settings):
    trees = [tl.ClassificationTree(**settings).fit(X, y) for X, y in tables]
    return sum("high" in set(tree.nodes()["feature"]) for tree in trees)


print("error, minimum:   ", times_kept(prune_by="error", cp="minimum"))
print("impurity, 1-SE:   ", times_kept(prune_by="impurity", cp="1se"))
print("impurity, minimum:", times_kept(prune_by="impurity", cp="minimum"))

# %% [markdown]
# Pruning by error loses the split in all of them, and so does the 1-SE rule. Pruning by impurity
# and taking the minimum keeps it in all 20 tables, so that is our recipe. Its cost is that it keeps
# a weak or useless split more readily than the 1-SE rule does.
# [Lesson 10](10_rare_events_and_costs.ipynb) takes rare events further, on real data.

# %% [markdown] tags=["quick-question"]
# **Quick question.** The recipe has kept the split. What does `predict` return for a row in the
# high half?
#
# <details><summary>The event, since this half has the higher rate</summary>
#
# No. A leaf predicts its commonest class, and even here the event is rare.
#
# </details>
# <details><summary>No event, just as in the other half</summary>
#
# Yes. The classes are the same, and so is the accuracy. All that the split has learnt is in
# `predict_proba`.
#
# </details>

# %% [markdown]
# ### Where to look
#
# Now for the orchid. The tree chooses its own size by cross-validation, and `groups=` makes it hold
# out whole sites while it does so.

# %%
recipe = {"prune_by": "impurity", "cp": "minimum"}
orchid_tree = tl.ClassificationTree(**recipe)
orchid_tree.fit(orchid_X, orchid_y, groups=sites)
print(orchid_tree.n_leaves_, "leaves")

# %% tags=["hide-input"]
ax = tl.plot_tree(orchid_tree, event="present")
show(
    ax,
    "orchid-tree",
    title="Look on damp, grazed ground with a high pH",
    caption="The pruned tree. Each box gives the probability that the orchid is present. It is "
    "below one half in every leaf, so every leaf predicts absent.",
    alt="A small tree that asks about pH, moisture and grazing. Only grazed quadrats that are "
    "high in pH and moisture have a good chance of holding the orchid.",
)

# %% [markdown]
# The simulation does favour the orchid on damp, grazed ground with a high pH, and gives elevation
# and habitat no effect. Was the tree lucky to find that? We repeat the fit on the fresh surveys of
# the first part, and note which predictors each tree uses.


# %%
def story(tree):
    used = set(tree.nodes()["feature"].dropna())
    return ", ".join(sorted(used)) or "no split"


def fit_survey(data):
    tree = tl.ClassificationTree(**recipe)
    X = data[orchid_X.columns]
    return tree.fit(X, data["orchid"], groups=data["site"])


# %%
stories = pd.Series([story(fit_survey(other)) for other in fresh])
print(f"of {len(fresh)} fresh surveys:")
print(stories.value_counts().to_string())

# %% [markdown]
# In 17 of the 20 surveys the tree uses exactly the right three predictors. In the other 3 it adds
# elevation, which does nothing. Folds by site make such a split unlikely, but not impossible.
#
# With real data there are no fresh surveys, so we would ask the bootstrap of
# [lesson 7](07_bootstrap_instability.ipynb). Like the folds, it must draw whole sites.

# %%
trees = tl.bootstrap(orchid_tree, orchid_X, orchid_y, 20, groups=sites)
stories = pd.Series([story(tree) for tree in trees])
print(f"of {len(trees)} bootstrap samples:")
print(stories.value_counts().to_string())

# %% [markdown]
# Grazing, moisture and pH come back together in most samples: alone in 10, and with elevation in 6.
# The other 4 trees keep no split at all. So we would report those three predictors, and would not
# build a story on elevation. Here the bootstrap is less steady than fresh surveys were. There are
# two likely reasons: a bootstrap sample leaves out about a third of the sites, and it may draw a
# lucky one more than once. Both make it easier for a split on elevation, which only picks out lucky
# sites, to compete with the real ones. Such a split fails so badly at held-out sites that pruning
# may keep only the root.
#
# Finally, our colleague has three quadrats in mind. New rows need all the predictors, under the
# same names and cleaned in the same way. A missing value is allowed.

# %%
candidates = pd.DataFrame({"ph": [7.1, 5.4, 7.3]})
candidates["moisture"] = [62, 70, np.nan]
candidates["grazing"] = "Light"
candidates["habitat"] = "meadow"
candidates["elevation"] = 800

# %%
chances = orchid_tree.predict_proba(candidates)
pd.DataFrame(chances, columns=orchid_tree.classes_).round(3)

# %% [markdown]
# The first quadrat has a chance of 0.318, about ten times the second's 0.032. The last has no
# moisture reading, so ask how it was routed before you trust its figure.

# %%
orchid_tree.explain(candidates.tail(1))

# %% [markdown]
# The quadrat lies high up, so a surrogate on elevation sent it to the damp side. In the simulation
# elevation and moisture are unrelated, so that surrogate beat the larger side by luck, and the
# quadrat might just as well be dry. When no predictor can really stand in for a missing one, go and
# measure it.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Suppose that we had left out `groups=`, so that the tree chose its size with
# random folds. What would you expect?
#
# <details><summary>A larger tree, with splits on elevation</summary>
#
# Yes. Random folds reward splits that recognise sites, so pruning tends to keep them. Exercise 9.6
# lets you count them.
#
# </details>
# <details><summary>The same tree, with a more flattering score</summary>
#
# No. The folds do more than score this tree. They choose its size.
#
# </details>
# <details><summary>A smaller tree, since random folds are easier</summary>
#
# No. They are easier on large trees in particular, which have the leaves to tell sites apart.
#
# </details>

# %% [markdown]
# ### The template
#
# The template puts all of this together, for any CSV file with a header and a row for each case.
# To try it, we save the cleaned survey and the candidates as such files.

# %%
survey.to_csv(folder / "orchids.csv", index=False)
candidates.to_csv(folder / "candidates.csv", index=False)

# %% [markdown]
# **The template starts here.** Copy its cells into a notebook of your own, or edit them where they
# are. Check every line of the first cell. Unless your file is as clean as this one, change the
# function `read` too. For your own data, `FILE` is a name in quotes, such as `"my_data.csv"`.

# %% tags=["template"]
FILE = folder / "orchids.csv"
TARGET = "orchid"  # the column to predict: classes or numbers
DROP = ["plot_id", "date"]  # a list of labels and leaks, or []
GROUP = "site"  # the column of groups to hold out whole, or None
EVENT = "present"  # the class to look for, or None. Regression needs None
NEW_FILE = folder / "candidates.csv"  # rows to predict, or None

# %% tags=["template"]
from itertools import count
from pathlib import Path

import pandas as pd
from sklearn.metrics import roc_auc_score, root_mean_squared_error
from sklearn.model_selection import GroupKFold

import treelab as tl
from treelab.course import show

# %% [markdown]
# *Read.* Put the options and the cleaning that your file needs in `read`, as we did in part 1, so
# that new rows get the same treatment. A CSV file forgets the order of levels, so declare that
# here too if you want it. Rows with no target are left out. Check the overview against what you
# know. A column with no lowest value was not read as numbers.


# %% tags=["template"]
def read(file):
    missing = ["", "NA", "N/A", "#N/A", "NaN", "nan", "NULL"]
    # Add options such as skiprows, sep or decimal, if you need them.
    table = pd.read_csv(file, keep_default_na=False, na_values=missing)
    # Clean the table's columns here.
    return table


data = read(FILE).dropna(subset=TARGET).reset_index(drop=True)
X = data.drop(columns=[TARGET, *DROP])
X = X.drop(columns=GROUP, errors="ignore") if GROUP else X
y = data[TARGET]
groups = data[GROUP] if GROUP else data.index.to_series()

# %% tags=["template"]
overview = pd.DataFrame({"missing": X.isna().sum(), "values": X.nunique()})
numbers = X.select_dtypes("number")
overview.assign(lowest=numbers.min(), highest=numbers.max())

# %% [markdown]
# *Grow and prune.* A target with more than two different numbers gets a regression tree. If your
# numbers are codes for classes, name one of them as the `EVENT`. Without a `GROUP`, each row is a
# group of its own, which gives ordinary random folds. With one, you need at least three groups.

# %% tags=["template"]
has_numbers = pd.api.types.is_numeric_dtype(y) and y.nunique() > 2
is_regression = has_numbers and EVENT is None


def grow(rows):
    settings = {"cp": "minimum", "cv": min(10, groups[rows].nunique())}
    if is_regression:
        tree = tl.RegressionTree(**settings)
    else:
        tree = tl.ClassificationTree(prune_by="impurity", **settings)
    return tree.fit(X.loc[rows], y[rows], groups=groups[rows])


tree = grow(data.index)
print(f"{type(tree).__name__}: {len(X)} rows, {tree.n_leaves_} leaves")

# %% [markdown]
# *Draw.* If the tree is too large to read, change `"minimum"` above to `"1se"`, and see what that
# does to the scores below. With a rare class it may leave only the root. `show` just adds a title
# and a caption to `tl.plot_tree`.

# %% tags=["template"]
show(
    tl.plot_tree(tree, event=EVENT),
    "template-tree",
    title=f"A tree for {TARGET}",
    caption=f"Grown and pruned on all of {Path(FILE).name}.",
    alt=f"A diagram of the pruned tree that predicts {TARGET}. "
    "The same tree is given in words by tree.rules().",
)

# %% [markdown]
# *Score.* A number is scored by its RMSE. Classes are scored by accuracy and Brier score, and by
# AUC if there is an event. The Brier score here adds up the squared errors of all the classes'
# probabilities and halves the total, which for two classes is the score of
# [lesson 6](06_tuning_and_honest_error.ipynb).


# %% tags=["template"]
def score(tree, X, y):
    if is_regression:
        return {"RMSE": root_mean_squared_error(y, tree.predict(X))}
    chances = pd.DataFrame(tree.predict_proba(X), y.index, tree.classes_)
    happened = pd.get_dummies(y, dtype=float)  # a one for the true class
    errors = happened.sub(chances, fill_value=0)  # either may lack a class
    scores = {"accuracy": tree.score(X, y)}
    scores["Brier"] = (errors**2).sum(axis=1).mean() / 2
    if EVENT in chances and 0 < sum(y == EVENT) < len(y):  # AUC needs both
        scores["AUC"] = roc_auc_score(y == EVENT, chances[EVENT])
    return scores


# %% [markdown]
# The tree's own `xerror` chose its size, and so would flatter it. We need the nested
# cross-validation of [lesson 6](06_tuning_and_honest_error.ipynb). The loop below is the outer one,
# and each call of `grow` runs an inner one on the training rows alone. The baseline is the same
# tree pruned to its root, which ignores every predictor.

# %% tags=["template"]
folds = GroupKFold(min(5, groups.nunique()), shuffle=True, random_state=0)
of_tree = []
of_baseline = []
for train, test in folds.split(X, groups=groups):
    fitted = grow(train)
    of_tree.append(score(fitted, X.loc[test], y[test]))
    of_baseline.append(score(fitted.prune(leaves=1), X.loc[test], y[test]))

# %% [markdown]
# The report gives the mean scores over the outer folds, the tree's lowest and highest, and the
# number of folds in which it beat the baseline. A tie is not a win. For RMSE and Brier score,
# lower is better.

# %% tags=["template"]
scores = pd.DataFrame(of_tree)
baseline = pd.DataFrame(of_baseline)
wins = scores > baseline
for name in scores.columns.intersection(["RMSE", "Brier"]):
    wins[name] = scores[name] < baseline[name]
report = pd.DataFrame({"baseline": baseline.mean(), "tree": scores.mean()})
report["lowest"] = scores.min()
report["highest"] = scores.max()
report["folds won"] = wins.sum().astype(str) + f" of {len(scores)}"
report.round(4)

# %% [markdown]
# *Save.* `to_json` turns the whole tree into text. It goes beside your data file, under the first
# numbered name that is free, so nothing is overwritten.

# %% tags=["template"]
for number in count(1):  # 1, 2, and so on
    saved = Path(FILE).with_suffix(f".tree{number}.json")
    if not saved.exists():
        break
saved.write_text(tree.to_json(), encoding="utf-8")
print("saved as", saved.name)

# %% [markdown]
# *Predict.* Load the tree, as you would on another day, and give it the new rows. With no
# `NEW_FILE`, a few of the old rows stand in for them.

# %% tags=["template"]
loaded = tl.from_json(saved.read_text(encoding="utf-8"))
new_rows = read(NEW_FILE) if NEW_FILE else X.head()
predictions = pd.DataFrame({TARGET: loaded.predict(new_rows)})
if not is_regression:
    columns = [f"P({name})" for name in loaded.classes_]
    predictions[columns] = loaded.predict_proba(new_rows)
predictions.round(3)

# %% [markdown]
# **The template ends here.**
#
# ### Reading the report
#
# Here are the main scores again.

# %%
report[["baseline", "tree"]].round(4)

# %% [markdown]
# For the orchid, the tree's accuracy is 0.9378, exactly that of the baseline, because no leaf makes
# the orchid more likely than not. Yet the tree is useful. At sites that it has never seen, it
# lowers the Brier score from 0.0585 to 0.0519, and it ranks quadrats with an AUC of 0.7652.
#
# These scores belong to the recipe: they come from trees that were grown in the same way as the
# saved one, on somewhat fewer rows. The lowest and highest scores show how much depends on which
# rows are held out. With a small table, or only a few groups, that can be a great deal. But a hard
# fold is hard for the baseline too, so to compare the two, look at the folds won.
#
# On your own data, the tree may be no better than the baseline, or may be only a root. That is a
# result too: it found nothing in these rows that carries over to new ones, though more rows or
# another kind of model might. And if the scores look too good, look for a leak.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You run the template many times with different columns in `DROP`, and keep the
# run with the best report. Is that report still honest?
#
# <details><summary>It is, since the cross-validation is nested</summary>
#
# No. The nesting covers the choice of size. Your choice of columns was made outside it.
#
# </details>
# <details><summary>It is, provided that the folds stayed the same</summary>
#
# No. Then you have picked the columns that were luckiest on those very folds.
#
# </details>
# <details><summary>It is now somewhat flattering</summary>
#
# Yes. The outer folds have helped you to choose. Decide on the columns first, or keep a test set
# aside until the end.
#
# </details>

# %% [markdown]
# ### Summary of part 2
#
# - With a rare class, pruning by error and the 1-SE rule can each discard a real difference in
#   its rate. Prune by impurity, take the minimum, and work with probabilities.
# - Give the groups to everything that resamples: pruning, scoring and the bootstrap.
# - Score a tree that prunes itself by nested cross-validation, beside a baseline.
# - Grow the final tree on all the rows, save it, and clean new rows as you cleaned the old.
#
# ### Pitfalls of part 2
#
# - **Judging by accuracy when a class is rare.** A useful tree can tie with the baseline.
# - **Reporting the `xerror` that chose the tree.** Use the outer folds.
# - **Trusting a prediction for a row with a gap.** Ask `explain` what decided it.
# - **Ignoring a warning about a new level.** The tree takes a level that it has never seen as
#   missing. That is normal for a rare level in a held-out fold, but check for a new spelling.
# - **Letting codes pass for numbers.** Check which kind of tree the template says it has grown.
#
# ### Exercise 9.4 ★★ Is it worth the walk?
#
# A visit to a quadrat costs `cost`, and finding the orchid is worth `reward`. You visit every
# quadrat whose expected reward exceeds the cost. Given a table like `orchid_tree.rules()`, with the
# columns `P(present)`, `n` and `cover`, return the share of all quadrats that you visit.
#
# <details><summary>Hint</summary>
#
# The expected reward of a quadrat is its `P(present)` times `reward`. Leaves differ in size.
#
# </details>


# %%
def share_visited(rules, cost, reward):
    return ...


check("9.4", share_visited)


# %% tags=["hide-cell"]
# Solution to exercise 9.4
def solution(rules, cost, reward):
    # So the threshold is cost / reward, which need not be one half.
    is_worth_it = rules["P(present)"] * reward > cost
    return rules.loc[is_worth_it, "cover"].sum()


with folded():
    check("9.4", solution)

# %% [markdown]
# ### Exercise 9.6 ★ Forget the sites
#
# Fit a tree to `orchid_X` and `orchid_y` with this part's `recipe`, but leave out the groups. How
# many leaves does it have, and how many of its splits are on elevation?
#
# <details><summary>Hint</summary>
#
# Leave the other settings at their defaults. The `feature` column of `nodes()` names the predictor
# of each split.
#
# </details>

# %%
n_leaves = ...
n_on_elevation = ...
check("9.6", (n_leaves, n_on_elevation))


# %% tags=["hide-cell"]
# Solution to exercise 9.6
def solution():
    tree = tl.ClassificationTree(**recipe).fit(orchid_X, orchid_y)
    n_on_elevation = (tree.nodes()["feature"] == "elevation").sum()
    print(f"{tree.n_leaves_} leaves, {n_on_elevation} splits on elevation")
    return tree.n_leaves_, n_on_elevation


with folded():
    check("9.6", solution())

# %% [markdown]
# ### Exercise 9.7 ★★ Another table
#
# Run the template on a file of your own. If you have none, save the penguins with
# `tl.load_penguins().to_csv(folder / "penguins.csv", index=False)`, and predict `body_mass`. Then
# report in about five sentences: what you left out and why, what the folds held out, how the tree
# compares with the baseline, what it says, and one thing that it cannot tell you.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# For the penguins, set `FILE = folder / "penguins.csv"`, `TARGET = "body_mass"` and
# `DROP = ["year"]`, and set `GROUP`, `EVENT` and `NEW_FILE` to `None`.
#
# "I left out the year, since future birds will come from other years. I want to predict for more
# birds from the same islands, so the folds held out single birds. By nested cross-validation, the
# tree's RMSE is well under half that of guessing the mean. It says that Gentoo penguins are heavier
# than the other two species, and that males are heavier than females on both sides of that split.
# It cannot tell me how well it would do on another island, or for another species."
#
# Look for:
#
# - A reason for each dropped column, and for the choice of groups.
# - The nested score beside the baseline's. Quote your own numbers, with their units.
# - The top splits in plain words, with no story about the small ones.
# - A limit, such as the kind of rows that the score applies to, or that a split is not a cause.
#
# </details>

# %% [markdown]
# You can now take a table of your own to a tree. Next,
# [lesson 10](10_rare_events_and_costs.ipynb) turns a rare event's probabilities into decisions.
# [Lesson 11](11_random_forests.ipynb) and [lesson 12](12_boosting.ipynb) combine many trees, and
# in [lesson 13](13_a_whole_analysis.ipynb) you do a whole analysis yourself.
