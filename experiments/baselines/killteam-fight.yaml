# Guards the choice between striking and blocking, from both seats.
game: killteam
mode: fight
entrants:
  Duellist:
    wounds: 9
    weapons: [{name: Sabre, type: melee, attacks: 5, hit: 3+, damage: 3/5, rules: [Shock]}]
  Bruiser:
    wounds: 12
    weapons: [{name: Maul, type: melee, attacks: 4, hit: 4+, damage: 4/6, rules: [Brutal]}]
