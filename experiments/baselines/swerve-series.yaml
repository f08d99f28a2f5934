# Guards what carries over between combats and turns: swerved cards, hands and power.
extends: swerve-combat.yaml
mode: series
attacker: {policy: thrifty}
defender: {policy: thrifty}
situation: {turns: 2, combats_per_turn: 2}
sweep: null
