from sim.report.board_plots import plot_scenes, scenes

BOARD = {"size": [30, 22], "terrain": [], "objectives": [], "objective_reach": 1}
EVENTS = [
    {"event": "board", **BOARD},
    {"event": "deploy", "side": "attacker", "unit": "Scout", "at": [1, 1]},
    {"event": "deploy", "side": "defender", "unit": "Scout", "at": [20, 9]},
    {"event": "deploy", "side": "defender", "unit": "Scorcher", "at": [20, 5]},
    {"event": "removed", "round": 1, "side": "defender", "unit": "Scorcher"},
    {"event": "score", "round": 1, "vp": [2, 1]},
    {"event": "activate", "round": 2, "side": "attacker", "unit": "Scout"},
    {"event": "end", "winner": "attacker", "text": "The attacker wins"},
]


def test_a_board_shows_the_score_and_names_the_fallen():
    boards, key = plot_scenes(list(scenes(EVENTS))).subfigs
    deployment, first, last = boards.axes[:3]
    assert deployment.get_title() == "Deployment"
    assert last.get_title() == "Round 2. Victory points: attacker 2, defender 1. The attacker wins"
    assert [text.xy for text in first.texts if text.get_text() == "2"] == [(20, 5)]
    assert "2 = Scorcher" in " ".join(key.legends[0].texts[1].get_text().split())
    assert all(tick % 1 == 0 for tick in (*first.get_xticks(), *first.get_yticks()))
