package io.mqlab.lab.fault;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Units;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;

/** A node's link lets only so much through. */
public final class SlowLink extends Fault {
  public static final FaultOption<Long> BANDWIDTH =
      new FaultOption<>(
          "bandwidth",
          "SIZE",
          "What the fault slow-link lets through each second.",
          "16KiB",
          SlowLink::bytesPerSecond);

  SlowLink() {
    super(
        new FaultKind("slow-link", "A replica's link is held to --bandwidth.", Need.RATE_LIMIT),
        Candidates::anyReplica,
        BANDWIDTH);
  }

  @Override
  void inject(Injection injection) {
    long rate = BANDWIDTH.in(injection.plan);
    injection.impair(
        (network, node) -> network.limitRate(node, rate),
        were(injection.nodes) + " held to " + Words.bytes(rate) + " a second");
  }

  private static long bytesPerSecond(String text) {
    long bytes = Units.bytes(text.replaceFirst("(?i)/s\\s*$", ""));
    if (bytes < 1000 || bytes > 10_000_000_000L) {
      throw new BadInputException("'" + text + "' must be from 1KB to 10GB a second.");
    }
    return bytes;
  }
}
