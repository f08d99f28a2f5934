# Guards defensive fire and close combat, in each kind of cover.
game: battlefront
mode: assault
attacker:
  units:
    - {name: Pioneers, count: 2, close_vs_troop: 2}
defender:
  units:
    - {name: Picket, close_vs_troop: 1, fire_vs_troop: [{range: 6, modifier: 1}]}
sweep:
  situation.cover: [soft, hard]
