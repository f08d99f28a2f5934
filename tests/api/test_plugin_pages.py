import re

import pytest
import yaml

from sim.games.battlefront.charts import Charts
from tests.api.plugin_pages import DOCS, follow


@pytest.mark.parametrize(
    "page",
    [
        "tutorials/new-game.md",
        "tutorials/poison.md",
        "how-to/plug-ins.md",
        "games/battlefront.md",
        "games/swerve.md",
    ],
)
def test_the_page_does_what_it_says(page, tmp_path):
    follow(page, tmp_path)


def test_the_battlefront_page_prints_the_default_charts():
    page = (DOCS / "games/battlefront.md").read_text(encoding="utf-8")
    printed = yaml.safe_load(re.search(r"```yaml\n(rules:.*?)```", page, re.DOTALL)[1])
    assert printed["rules"] == Charts().model_dump()
