# Guards the turn sequence: maneuver, fire, and the assault that ends an advance.
game: battlefront
mode: engagement
attacker:
  units:
    - {name: Pioneers, count: 3, move: 4, close_vs_troop: 2, fire_vs_troop: [{range: 8, modifier: 0}]}
defender:
  units:
    - {name: Picket, count: 2, close_vs_troop: 1, fire_vs_troop: [{range: 10, modifier: 0}]}
situation: {distance: 10, turns: 5, cover: soft}
