import sys

from explorable.config import open_site
from explorable.errors import Mistakes
from support.sites import REPOSITORY

# The tests import the course's modules by the names that the build gives them.
_course = open_site(REPOSITORY, Mistakes())
sys.path += map(str, _course.groups.roots(_course.content))
