package io.mqlab.lab.fault;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Delay;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;

/** All that goes to or from a node arrives late. */
public final class LinkDelay extends Fault {
  public static final FaultOption<Delay> DELAY =
      new FaultOption<>(
          "delay",
          "TIME[+-TIME]",
          "What the fault delay adds each way, with any jitter.",
          "200ms",
          LinkDelay::parse);

  LinkDelay() {
    super(
        new FaultKind("delay", "A replica's link is delayed by --delay each way.", Need.DELAY),
        Candidates::anyReplica,
        DELAY);
  }

  @Override
  void inject(Injection injection) {
    Delay delay = DELAY.in(injection.plan);
    injection.impair(
        (network, node) -> network.delay(node, delay),
        "the link of " + Words.list(injection.nodes) + " was delayed by " + delay + " each way");
  }

  private static Delay parse(String text) {
    Delay delay = Delay.parse(text);
    if (delay.mean().toMillis() < 1) {
      throw new BadInputException("'" + text + "' must be at least 1ms.");
    }
    return delay;
  }
}
