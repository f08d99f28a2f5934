# Guards activations, movement, terrain and scoring: a few strong operatives against more weak ones.
game: killteam
mode: battle
attacker:
  units:
    - name: Veteran
      count: 3
      apl: 3
      save: 4+
      wounds: 10
      weapons:
        - {name: Carbine, type: ranged, attacks: 4, hit: 3+, damage: 3/4}
        - {name: Blade, type: melee, attacks: 4, hit: 3+, damage: 4/5}
defender:
  units:
    - name: Conscript
      count: 6
      save: 5+
      wounds: 8
      weapons:
        - {name: Rifle, type: ranged, attacks: 4, hit: 4+, damage: 3/4}
        - {name: Bayonet, type: melee, attacks: 3, hit: 4+, damage: 2/3}
situation: {map: ruins, mission: secure}
