game: killteam
mode: shoot
attacker:
  name: Scout
  weapons: [{name: Carbine, type: ranged, attacks: 4, hit: 3+, damage: 3/4, rules: []}]
defender: {name: Bunker, save: 4+, wounds: 99}
sweep:
  defender.save: [3+, 5+]
