# Guards orders, movement, suppression and scoring: a led rabble against fewer, tougher squads.
game: legion
mode: battle
attacker:
  units:
    - name: Marshal
      rank: commander
      wounds: 4
      courage: 2
      defense: white
      weapons: [{name: Pistol, range: melee/1-2, dice: {black: 2}}]
    - name: Irregulars
      count: 2
      rank: corps
      minis: 5
      defense: white
      surge_defense: true
      weapons: [{name: Carbine, range: melee/1-3, dice: {black: 1}}]
defender:
  units:
    - name: Guards
      count: 3
      rank: corps
      minis: 3
      defense: red
      surge_attack: hit
      weapons: [{name: Rifle, range: melee/1-3, dice: {black: 1}}]
situation: {map: ruins, mission: secure}
