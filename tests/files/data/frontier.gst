<?xml version="1.0" encoding="UTF-8"?>
<gameSystem id="frontier" name="Frontier" xmlns="http://www.battlescribe.net/schema/gameSystemSchema">
  <sharedSelectionEntries>
    <selectionEntry id="militia" name="•Militia " type="unit">
      <profiles><profile id="p1" name="Militia" typeName="1.2 Troopers"><characteristics>
        <characteristic name="Subtitle"/><characteristic name="Models">4</characteristic>
        <characteristic name="Wounds">1</characteristic><characteristic name="Courage">--</characteristic>
        <characteristic name="Defense">White</characteristic><characteristic name="Attack Surge">Hit</characteristic>
        <characteristic name="Defense Surge">Block</characteristic><characteristic name="Speed">2</characteristic>
        <characteristic name="Keywords">→ Jump 1, AI: Attack, Move, Immune Pierce</characteristic>
      </characteristics></profile></profiles>
      <categoryLinks><categoryLink id="c1" name="Special Forces" targetId="x" primary="true"/></categoryLinks>
      <selectionEntries><selectionEntry id="rifle" name=" Rifle" type="upgrade">
        <constraints><constraint id="k1" type="min" value="1.0" scope="parent"/></constraints>
        <profiles><profile id="p2" name=" Rifle" typeName="2.1 Attacks"><characteristics>
          <characteristic name="Range">1-3</characteristic><characteristic name="Attack Dice">Black</characteristic>
        </characteristics></profile></profiles>
      </selectionEntry></selectionEntries>
      <entryLinks><entryLink id="l1" name="Heavy Weapon" targetId="heavy" type="selectionEntryGroup"/></entryLinks>
      <costs><cost name=" Points" typeId="pts" value="40.0"/></costs>
    </selectionEntry>
  </sharedSelectionEntries>
  <sharedSelectionEntryGroups>
    <selectionEntryGroup id="heavy" name="Heavy Weapon"><selectionEntries>
      <selectionEntry id="x9" name="X-9 Gunner" type="upgrade">
        <profiles><profile id="p3" name="X-9 Repeater" typeName="2.1 Attacks"><characteristics>
          <characteristic name="Range">1-4</characteristic><characteristic name="Attack Dice">Red x2</characteristic>
          <characteristic name="Keywords">Impact 1</characteristic>
        </characteristics></profile></profiles>
        <costs><cost name=" Points" typeId="pts" value="20.0"/></costs>
      </selectionEntry>
      <selectionEntry id="other" name="Another unit's gunner" type="upgrade">
        <modifiers><modifier type="set" field="hidden" value="true"><conditions>
          <condition type="notInstanceOf" value="0.0" childId="elsewhere" scope="parent"/>
        </conditions></modifier></modifiers>
      </selectionEntry>
    </selectionEntries></selectionEntryGroup>
  </sharedSelectionEntryGroups>
</gameSystem>
