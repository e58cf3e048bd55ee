from .errors import NotComputable as NotComputable
from .stats.between_groups import kruskal as kruskal
from .stats.clustering import skill_groups as skill_groups
from .stats.consistency import reliability as reliability
from .stats.pairwise import signed_rank_pairs as signed_rank_pairs
from .stats.within_subjects import friedman as friedman
