game: killteam
mode: fight
entrants:
  Reaver: {wounds: 9, weapons: [{type: melee, attacks: 4, hit: 3+, damage: 4/5}]}
  Brute: {wounds: 12, weapons: [{type: melee, attacks: 3, hit: 4+, damage: 5/6}]}
