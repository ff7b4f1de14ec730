package io.mqlab.lab.fault;

import io.mqlab.api.Names;
import io.mqlab.api.scenario.FaultKind;
import java.util.List;
import java.util.stream.Stream;

/** Every fault. Flags, timelines, help and stored runs all find them here. */
public final class Faults {
  private static final List<Fault> ALL =
      List.of(
          Kill.NODE,
          Kill.LEADER,
          Kill.RANDOM_PROCESSES,
          Kill.ZONE,
          new Pause(),
          Restart.NODE,
          Restart.ROLLING,
          NetworkPartition.RANDOM_NODE,
          NetworkPartition.RANDOM_HALVES,
          NetworkPartition.LEADER,
          NetworkPartition.BRIDGE,
          NetworkPartition.MAJORITIES_RING,
          NetworkPartition.ONE_WAY,
          NetworkPartition.ZONE,
          new ClientPartition(),
          new PacketLoss(),
          RequestFault.LATE,
          RequestFault.LOST,
          new SlowLink(),
          new LinkDelay(),
          PowerCut.RANDOM_NODES,
          PowerCut.ALL_NODES,
          new FullDisk(),
          DiskDamage.WIPE,
          DiskDamage.TRUNCATE,
          DiskDamage.CORRUPT,
          KillClient.CONSUMER,
          KillClient.PRODUCER,
          new KillApp(),
          new RestartApp(),
          new PauseApp(),
          new PartitionApp(),
          new MembershipChange());

  private Faults() {}

  /** All that a scenario can name. */
  public static List<FaultKind> kinds() {
    return Stream.concat(
            ALL.stream().map(fault -> fault.kind), Stream.of(FaultKind.EXTERNAL, FaultKind.NONE))
        .toList();
  }

  public static List<String> names() {
    return kinds().stream().map(FaultKind::name).toList();
  }

  /** The one that the user meant, in any letter case. */
  public static FaultKind kind(String typed) {
    int index = names().indexOf(Names.normalize(typed));
    if (index < 0) {
      throw Names.unknown("fault", typed, names());
    }
    return kinds().get(index);
  }

  /** Those that read this option. */
  public static List<FaultKind> reading(FaultOption<?> option) {
    return ALL.stream().filter(it -> it.options.contains(option)).map(it -> it.kind).toList();
  }

  static Fault named(String name) {
    return ALL.stream().filter(fault -> fault.kind.name().equals(name)).findFirst().orElseThrow();
  }
}
