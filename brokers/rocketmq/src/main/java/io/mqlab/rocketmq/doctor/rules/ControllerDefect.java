package io.mqlab.rocketmq.doctor.rules;

import io.mqlab.api.Words;
import java.lang.module.ModuleDescriptor.Version;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The defect by which controller mode loses messages on its safest settings. Since 5.4.0,
 * AutoSwitchHAService.removeConnection shrinks the in-sync set before the controller agrees.
 */
public final class ControllerDefect {
  /** The newest release without it whose servers can all be fetched. */
  public static final String SAFE_RELEASE = "5.3.3";

  public static final String MECHANISM =
      "a master that loses its connections to the slaves acknowledges the sends that were waiting"
          + " for them, even with allAckInSyncStateSet=true. A deposed master then discards those.";
  public static final String REMEDY =
      "Run RocketMQ "
          + SAFE_RELEASE
          + ", which does not have this defect. Nor does DLedger (enableDLegerCommitLog=true), but"
          + " 5.5.1 deprecates DLedger.";

  private static final Version FIRST = Version.parse("5.4.0");
  private static final Version LAST_READ = Version.parse("5.5.1");

  private ControllerDefect() {}

  /** Those of the releases that are known to have it, as a list in words. */
  public static Optional<String> among(Collection<String> releases) {
    List<String> affected =
        releases.stream()
            .filter(it -> known(it) && number(it).orElseThrow().compareTo(FIRST) >= 0)
            .distinct()
            .sorted()
            .toList();
    return affected.isEmpty() ? Optional.empty() : Optional.of(Words.list(affected));
  }

  /** Whether it is known if this release has it. */
  static boolean known(String release) {
    return number(release).filter(it -> it.compareTo(LAST_READ) <= 0).isPresent();
  }

  private static Optional<Version> number(String release) {
    return Optional.of(release.replaceFirst(".SNAPSHOT$", ""))
        .filter(it -> it.matches("\\d{1,3}(\\.\\d{1,3}){2}"))
        .map(Version::parse);
  }
}
