package io.actionoutbox.it.bench;

/** How a backlog is spread over lanes. */
enum Shape {
  OWN_LANE("a lane each", Integer.MAX_VALUE),
  MANY_LANES("1,000 lanes", 1_000),
  ONE_LANE("one lane", 1);

  final String label;
  final int lanes;

  Shape(String label, int lanes) {
    this.label = label;
    this.lanes = lanes;
  }
}
