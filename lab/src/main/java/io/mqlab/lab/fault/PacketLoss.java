package io.mqlab.lab.fault;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Units;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import java.util.Locale;

/** A node's link drops packets at random. */
public final class PacketLoss extends Fault {
  public static final FaultOption<Double> SHARE =
      new FaultOption<>(
          "packet-loss", "SHARE", "What the fault packet-loss drops.", "20%", PacketLoss::share);

  PacketLoss() {
    super(
        new FaultKind(
            "packet-loss", "A replica loses --packet-loss of its packets.", Need.PACKET_LOSS),
        Candidates::anyReplica,
        SHARE);
  }

  @Override
  void inject(Injection injection) {
    double share = SHARE.in(injection.plan);
    String percent = String.format(Locale.ROOT, "%.1f%%", share * 100);
    injection.impair(
        (network, node) -> network.dropShare(node, share),
        percent + " of the packets to and from " + Words.list(injection.nodes) + " were dropped");
  }

  private static double share(String text) {
    double share = Units.share(text);
    if (share < 0.001) {
      throw new BadInputException("'" + text + "' must be at least 0.1%.");
    }
    return share;
  }
}
