<View>
  <View style="display:grid;grid-template-columns:1fr 1fr;gap:16px">
    <View>
      <Header value="Claim"/>
      <Text name="claim" value="$claim"/>
      <Image name="claim_image" value="$claim_image"/>
    </View>
    <View>
      <Header value="Evidence"/>
      <Text name="evidence" value="$evidence"/>
      <Image name="evidence_image" value="$evidence_image"/>
    </View>
  </View>
  <Choices name="label" toName="claim" choice="single-radio" showInline="true">{% for label in labels %}
    <Choice value="{{ label }}"/>{% endfor %}
  </Choices>
  <Choices name="caption_label" toName="claim" choice="single-radio" showInline="true">{% for caption in captions %}
    <Choice value="{{ caption }}"/>{% endfor %}
  </Choices>
</View>
