from treelab.estimators import ClassificationTree, RegressionTree
from treelab.resampling import bootstrap, cp_table, one_se_rule
