# What if Fall Back cost 1 AP? Militia who can leave a melee and still shoot should gain most.
#   sim sweep experiments/cheaper-fall-back.yaml --out reports/fall-back
extends: how-many-militia.yaml
sweep:
  defender.units.Militia.count: {from: 9, to: 12}
  rules.action_costs.fall_back: [2, 1, 0]
