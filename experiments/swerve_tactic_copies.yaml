# How many copies of a tactic does a 40-card deck need to make an uphill attack even, and would a
# limit on tactics in one combat change that? The odds are exact.
#   sim sweep experiments/swerve_tactic_copies.yaml --out reports/tactic-copies
description: An attacker 20 behind on the table, with more and more copies of Dead Eye in its deck.
game: swerve
mode: combat

attacker:
  cards:
    - {name: Dune Buggy, type: vehicle, accuracy: 10}
    - {name: Harpoon, type: front_weapon, accuracy: 20}
  deck:
    - {name: Dead Eye, count: 2, accuracy: 15}
    - {name: Other cards, count: 38}
defender:
  cards:
    - {name: Hauler, type: vehicle, speed: 20}
    - {name: Outrider, type: unit, speed: 15, count: 2}
  deck:
    - {name: Floor It, count: 4, speed: 15}
    - {name: Other cards, count: 36}

sweep:
  copies:
    cases:
      "4": {attacker.deck.Dead Eye.count: 4, attacker.deck.Other cards.count: 36}
      "8": {attacker.deck.Dead Eye.count: 8, attacker.deck.Other cards.count: 32}
      "12": {attacker.deck.Dead Eye.count: 12, attacker.deck.Other cards.count: 28}
      "16": {attacker.deck.Dead Eye.count: 16, attacker.deck.Other cards.count: 24}
      "20": {attacker.deck.Dead Eye.count: 20, attacker.deck.Other cards.count: 20}
  rules.tactic_limit: [2, 3, 6]
