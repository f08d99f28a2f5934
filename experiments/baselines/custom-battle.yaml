# Guards a designer's own rules on the shared board: archers against chargers.
extends: custom-units.yml
mode: battle
attacker:
  units: [{unit: Hunter, count: 3}]
defender:
  units: [{unit: Ogre, count: 3}]
situation: {map: ruins, mission: secure}
