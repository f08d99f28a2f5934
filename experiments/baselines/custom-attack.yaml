# Guards a designer's own sequence: pools, modifiers, a table, re-rolls and dice of damage.
extends: custom-units.yml
mode: attack
attacker: {unit: Hunter}
defender: {unit: Ogre}
situation: {action: shoot}
sweep:
  situation.cover: [true]
  defender.hide: [3, 5]
