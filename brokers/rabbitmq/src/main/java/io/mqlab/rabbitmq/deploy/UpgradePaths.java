package io.mqlab.rabbitmq.deploy;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Version;
import io.mqlab.rabbitmq.settings.ServerVersion;

/** The rolling upgrades that RabbitMQ allows. A node on any other would not boot. */
final class UpgradePaths {
  private UpgradePaths() {}

  static void require(ServerVersion from, ServerVersion to, boolean rollsBack) {
    Version furthest = furthest(from.series());
    if (to.compareTo(from) < 0 || (rollsBack && to.compareTo(from) > 0)) {
      throw new CannotRunException(
          "RabbitMQ has no rolling upgrade from %s to %s: it never goes back to an earlier series."
              .formatted(to.compareTo(from) < 0 ? from : to, to.compareTo(from) < 0 ? to : from));
    }
    if (to.series().compareTo(furthest) > 0) {
      throw new CannotRunException(
          "RabbitMQ has no rolling upgrade from %s to %s: one step reaches %s at most."
              .formatted(from, to, furthest));
    }
  }

  /** The next series, but 3.13 to 4.1 all reach 4.2. */
  private static Version furthest(Version from) {
    return from.atLeast(3, 13) && !from.atLeast(4, 2)
        ? new Version(4, 2)
        : new Version(from.major(), from.minor() + 1);
  }
}
