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

# %% [markdown] unchecked={"60": "an estimate of reading time"}
# # Lesson 9. Your own data
#
# A colleague sends you a spreadsheet from a survey of a rare orchid, and asks where else to look
# for it. How do you get from that file to a tree that you can trust?
#
# This lesson is a template to copy. By the end you can read a messy file, choose folds that suit
# the way the data were collected, deal with a rare class, and predict for new rows. Allow about 60
# minutes.
#
# ## Look at the file first
#
# The survey is simulated, and so are its faults, but each of them is common in real files.
# `survey_export()` stands in for a file name. With your own data, open the file in a text editor
# before you read it.

# %%
import io
from textwrap import fill

import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import charts, check, folded, show, survey_export

print(*survey_export().readlines()[:5], sep="")

# %% [markdown]
# There is a title above the header. The columns are parted by semicolons, because the comma is the
# decimal mark. Dates have the day first. treelab reads no files, so these are all jobs for pandas.
# Let us begin carelessly, and mend only the layout.

# %%
raw = pd.read_csv(survey_export(), skiprows=1, sep=";")


def try_to_fit(table, columns):
    try:
        tl.ClassificationTree().fit(table[columns], table["orchid"])
    except ValueError as error:
        print(fill(str(error)), end="\n\n")


for column in ["ph", "habitat", "date", "plot_id"]:
    try_to_fit(raw, [column])

# %% [markdown]
# Left as text, each pH value would be a level with no order, and "fen" would be a different
# habitat from "Fen". A tree would come out, and it would be wrong. So treelab refuses, and names
# the column. If a column really does hold categories, `.astype("category")` tells it to take them
# as they are.
#
# ## What no program can see
#
# Some faults leave a table that looks healthy. Check the count of missing values and the range of
# each column against what you know.

# %%
print("missing grazing:", raw["grazing"].isna().sum(), "of", len(raw))
print("levels of grazing:", sorted(raw["grazing"].dropna().unique()))
print("lowest moisture:", raw["moisture"].min())

# %% [markdown]
# The surveyors always recorded grazing, yet 560 values are missing. They wrote "None" for ungrazed
# plots, which pandas takes for a missing value. And a moisture of -999 is the logger's code for a
# failed reading, which a tree would take for a very dry plot.
#
# Here are two more. Both read without complaint, and both are wrong.

# %%
file = io.StringIO("area;date\n1.250;03/04/2025\n980;05/04/2025")
sneaky = pd.read_csv(file, sep=";", parse_dates=["date"])
print("areas:", sneaky["area"].tolist())
print("months:", sneaky["date"].dt.month_name().tolist())

# %% [markdown]
# A point that marked thousands has shrunk an area to 1.25, and two days in April have become March
# and May. Once the file has been read, the evidence is gone. The same goes for codes that lose
# their leading zeros, categories stored as numbers, and a change of units partway down a column.
# Only someone who knows the data can catch these.
#
# ## Read it properly
#
# Say exactly what counts as missing, and how numbers and dates are written. Then give each level
# one spelling.

# %%
survey = pd.read_csv(
    survey_export(),
    skiprows=1,
    sep=";",
    decimal=",",
    keep_default_na=False,
    na_values=["", "n.d.", "-999"],
)
survey["date"] = pd.to_datetime(survey["date"], format="%d/%m/%Y")
survey["habitat"] = survey["habitat"].str.strip().str.lower()

# %% [markdown]
# Grazing has a natural order. Declared as an ordered category, it is cut only along that order.
# Any spelling that is not on your list would become a missing value, so count those afterwards.

# %%
survey["grazing"] = pd.Categorical(survey["grazing"], ["None", "Light", "Heavy"], ordered=True)
print("missing grazing:", survey["grazing"].isna().sum())
survey.head(3)

# %% [markdown]
# Your file will have other habits. These are the usual ones.
#
# | In the file | What mends it |
# |---|---|
# | Semicolons or tabs between columns | `sep=";"` or `sep="\t"` |
# | A space after each separator | `skipinitialspace=True` |
# | A title, notes, a `sep=` line or a code fence at the top | `skiprows=` the number of lines |
# | A row of units, or a second header row | `skiprows=` a list of line numbers |
# | A row of totals, or a closing fence | `skipfooter=` the number of lines, with `engine="python"` |
# | Rows of nothing but separators | `.dropna(how="all")` |
# | Row numbers in a column with no name | `index_col=` its position |
# | A separator at the end of each data row | `index_col=False` |
# | Decimal commas; thousands marks | `decimal=","`; `thousands=","` or `"."` |
# | `?`, `n.d.`, `inf` or spreadsheet errors for missing values | `na_values=[...]` |
# | A level called `None` or `NA` | `keep_default_na=False`, with your own `na_values` |
# | Units, currency signs, "about", odd minus signs or brackets | `.str.replace(...)`, then `pd.to_numeric` |
# | Stray spaces, capitals, full stops or markup in levels | `.str.strip().str.lower()`, `.str.replace(...)` |
# | Full-width characters, non-breaking spaces, accents stored in two ways | `.str.normalize("NFKC")` |
# | Stray spaces or capitals in the header | `.rename(columns=str.strip)`, or `str.lower` |
# | Dates, months or times as text, or dates as a spreadsheet's day numbers | `pd.to_datetime` with `format=`, or with `unit="D"` and `origin=` |
# | Codes that look like numbers | `dtype={"code": "category"}` |
# | Garbled accents, or a `UnicodeDecodeError` | `encoding=` the one that the file was saved in |
#
# ## Choose the predictors
#
# Keep only columns that you will know at the time of predicting, and that mean the same for new
# rows. `plot_id` is a mere label. So is `site`, since we want to predict at sites that we have not
# visited. The missing values can stay, as surrogates will route them.

# %%
X, y = survey.drop(columns=["plot_id", "site", "orchid"]), survey["orchid"]
print(y.value_counts().to_dict())
print(f'always saying "absent" is right for {np.mean(y == "absent"):.1%} of plots')

# %% [markdown]
# ## A rare class
#
# The orchid is rare, so a model that never finds it is right for 82.2% of the plots. That misleads
# accuracy, and it misleads pruning too. As in lesson 5, a split whose sides both say "absent"
# corrects no mistakes. Compare two stumps.

# %%
print(tl.ClassificationTree(max_depth=1).fit(X, y), end="\n\n")
print(tl.ClassificationTree(max_depth=1, prune_by="impurity").fit(X, y))

# %% [markdown]
# Pruning by error throws away a split that tells us a great deal about where to look. So for a
# rare class, use `prune_by="impurity"`, and work with the probabilities instead of the predicted
# class.
#
# ## Folds that match the question
#
# The plots come in sites, and plots at one site share much that we did not measure. Random folds
# put neighbours on both sides, so a tree can score well just by recognising the site. `groups=`
# holds out whole sites.
#
# To expose this, we give the tree only elevation and date. In the simulation neither affects the
# orchid, but both give the site away. When we prune by impurity, `xerror` is the Brier score of
# lesson 6, as a share of the root's.

# %%
settings = tl.ClassificationTree(cp=0, prune_by="impurity")
telltales = X[["elevation", "date"]]
at_random = tl.cp_table(settings, telltales, y).set_index("leaves")
by_site = tl.cp_table(settings, telltales, y, groups=survey["site"]).set_index("leaves")
errors = pd.DataFrame({"random folds": at_random["xerror"], "folds by site": by_site["xerror"]})
print(errors.min().round(2).to_dict())

# %% tags=["hide-input"]
ax = charts.lines(errors.rename_axis("number of leaves"), "error, as a share of the root's")
charts.mark(ax, "no better than guessing", y=1)
show(
    ax,
    "random-against-site-folds",
    title="Random folds reward a tree for recognising sites",
    caption="Cross-validated error of trees that know only elevation and date, neither of which "
    "affects the orchid.",
    alt="As leaves are added, the error under random folds drops below that of the root. With "
    "folds by site it jumps far above it and stays there.",
)

# %% [markdown]
# Random folds report an error of 0.79 at best, so the tree seems to have learnt something. With
# folds by site, no tree gets below 1.03, and growing only makes it worse. Neither is
# miscalculated. They answer different questions: how well we would do on new plots at these sites,
# and how well at new sites. Hold out whatever will be new.
#
# ## Grow, prune, read
#
# With the right folds, the rest is routine. This is the cell to copy. For a target that is a
# number, use `tl.RegressionTree(cp=0)`. If your rows are independent, leave out `groups`; if you
# have few groups, lower `cv`. Drop any rows that have no target first.

# %%
large = tl.ClassificationTree(cp=0, prune_by="impurity").fit(X, y)
table = tl.cp_table(large, X, y, cv=10, groups=survey["site"])
tree = large.prune(cp=tl.one_se_rule(table)["cp"])
print(f"{tree.n_leaves_} leaves, of {large.n_leaves_}")

# %% tags=["hide-input"]
ax = tl.plot_cp(table)
show(
    ax,
    "orchid-cp-plot",
    title="Only the first few splits carry over to new sites",
    caption="Cross-validation by site, with all the predictors. The band counts the plots as "
    "independent, so with groups it is too narrow.",
    alt="Training error falls steadily with more leaves. Cross-validated error falls at first "
    "and then rises.",
)

# %% tags=["hide-input"]
ax = tl.plot_tree(tree)
show(
    ax,
    "orchid-tree",
    title="Look on damp, grazed soil with a high pH",
    caption="The pruned tree.",
    alt="A small tree that asks about pH, moisture and grazing. Only grazed plots that are "
    "high in pH and moisture have a good chance of holding the orchid.",
)

# %%
pd.set_option("display.max_colwidth", None)
tree.rules().set_index("rule")[["P(present)", "n"]].round(2)

# %% [markdown]
# The simulation made the orchid likely on damp soil with a high pH, unless it is ungrazed. The
# tree has recovered that. With real data we could not look up the truth, so we ask the bootstrap
# how firm the story is. Like the folds, it must draw whole sites.

# %%
trees = tl.bootstrap(tree, X, y, samples=100, groups=survey["site"])
pd.Series([t.nodes().loc[0, "feature"] for t in trees]).value_counts().to_dict()

# %% [markdown]
# The root asks about pH in 56 of the 100 samples. In the rest it asks about date or elevation,
# which merely pick out a lucky site that was drawn several times. So pH is the best-supported part
# of the story, and the survey has too few sites to be sure of much more.
#
# ## Predict for new rows
#
# New rows need the same column names, in any order, and the same cleaning. Supply every column,
# even those that the tree never asks about; a missing value will do.

# %%
candidates = pd.DataFrame({"ph": [7.1, 5.4, 7.3], "moisture": [62, 70, np.nan]}).assign(
    habitat="meadow", grazing="Light", elevation=800, date=pd.Timestamp("2026-06-10")
)
candidates["P(present)"] = tree.predict_proba(candidates)[:, list(tree.classes_).index("present")]
candidates[["ph", "moisture", "P(present)"]].round(2)

# %% [markdown]
# The last plot has no moisture reading. Ask how it was routed before you walk there.

# %%
tree.explain(candidates.iloc[[-1]])

# %% [markdown]
# A surrogate decided. In the simulation grazing has nothing to do with moisture, so it beat the
# larger side by luck alone. When no column can really stand in for a missing one, the honest
# course is to go and measure it.
#
# ## Summary
#
# 1. Look at the file, and tell pandas how it is written.
# 2. Check the missing values, levels and ranges against what you know.
# 3. Drop labels, and anything that you will not know when predicting.
# 4. Hold out whatever will be new: sites, patients, years.
# 5. For a rare class, prune by impurity and work with probabilities.
# 6. Prune, draw, read the rules, and bootstrap before you tell a story.
# 7. To report an error, score the tree on sites that had no part in choosing it, as in lesson 6.
#
# ## Pitfalls
#
# - **Silencing an error with `.astype("category")`.** Do that only for true categories.
# - **Leaving a code such as "failed reading" as a number.** The tree will cut on it.
# - **Random folds for grouped rows.** They answer an easier question than yours.
# - **Praising accuracy when one class is rare.** Compare it with always guessing the common class.
# - **Keeping a column that is filled in after the outcome.** The tree will look splendid, and be
#   useless.
#
# ## Exercises
#
# ### Exercise 9.1 ★ Another file
#
# A second team saves its files differently. Look through the whole of `second_export()`, and read
# it properly. Report the mean pH, the highest elevation, and the number of ungrazed plots.
#
# <details><summary>Hint</summary>
#
# `print(second_export().read())` shows the text. Look for the separator, the mark for a missing
# value, and commas inside numbers. Then remember what became of "None".
#
# </details>

# %%
from treelab.course import second_export

mean_ph, highest, n_ungrazed = ..., ..., ...
check("9.1", (mean_ph, highest, n_ungrazed))


# %% tags=["hide-cell"]
# Solution to exercise 9.1
def solution():
    second = pd.read_csv(
        second_export(), sep="\t", thousands=",", keep_default_na=False, na_values="?"
    )
    answer = second["ph"].mean(), second["elevation"].max(), (second["grazing"] == "None").sum()
    print("mean pH {:.3f}, highest {} m, {} ungrazed".format(*answer))
    return answer


with folded():
    check("9.1", solution())

# %% [markdown]
# ### Exercise 9.2 ★ Spot the leak
#
# Next year's file has four more columns. You want to predict, before the flowering season, which
# plots at new sites hold the orchid. Which column would give a superb cross-validated score, even
# with folds by site, and a useless tree?
#
# - **a.** The slope of the plot, from a map.
# - **b.** The number of photographs of flowers taken on the plot.
# - **c.** The name of the site's owner.
# - **d.** The depth of the soil, which is missing for many plots.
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
# The photographs are a result of finding the orchid. No choice of folds can expose that, because
# the column is filled in for the held-out rows too.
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
# `np.unique(sites, return_inverse=True)` gives each row the position of its site in the sorted
# list.
#
# </details>


# %%
def site_folds(sites, k):
    return ...


check("9.3", site_folds)


# %% tags=["hide-cell"]
# Solution to exercise 9.3
def solution(sites, k):
    return np.unique(sites, return_inverse=True)[1] % k


with folded():
    check("9.3", solution)


# %% [markdown]
# ### Exercise 9.4 ★★ Is it worth the walk?
#
# A visit to a plot costs `cost`, and finding the orchid is worth `reward`. You visit every plot
# whose expected reward exceeds the cost. Given a table like `tree.rules()`, with the columns
# `P(present)`, `n` and `cover`, return the share of all plots that you visit.
#
# <details><summary>Hint</summary>
#
# The expected reward of a plot is its `P(present)` times `reward`. Leaves differ in size.
#
# </details>


# %%
def share_visited(rules, cost, reward):
    return ...


check("9.4", share_visited)


# %% tags=["hide-cell"]
# Solution to exercise 9.4
def solution(rules, cost, reward):
    # So the right threshold is the ratio of cost to reward, which need not be one half.
    return rules.loc[rules["P(present)"] * reward > cost, "cover"].sum()


with folded():
    check("9.4", solution)

# %% [markdown]
# That is the end of the course. The [appendix](10_appendix_the_numbers.ipynb) accounts for its
# numbers, and translates between R and Python.
