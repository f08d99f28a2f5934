# Guards the draw and the bidding of one combat, with and without power to spend.
game: swerve
mode: combat
attacker:
  power: 1
  cards: [{name: Raider, type: vehicle, accuracy: 20, speed: 10}]
  deck:
    - {name: Steady Aim, count: 5, accuracy: 20, cost: 1}
    - {name: Other cards, count: 25}
defender:
  cards: [{name: Courier, type: vehicle, accuracy: 10, speed: 20}]
  deck:
    - {name: Boost, count: 3, speed: 20}
    - {name: Other cards, count: 27}
sweep:
  attacker.power: [0, 2]
