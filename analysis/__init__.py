"""From tidy tables and an analysis plan to statistics, figures and a report."""

from analysis.between_groups import kruskal
from analysis.errors import NotComputable
from analysis.grouping import skill_groups
from analysis.within_subjects import friedman

__all__ = ["NotComputable", "friedman", "kruskal", "skill_groups"]
