package io.mqlab.rocketmq.admin;

import io.mqlab.api.Attempts;
import io.mqlab.api.broker.Leaders;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.rocketmq.remoting.protocol.body.HARuntimeInfo;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;
import org.jspecify.annotations.Nullable;

/** One broker's replicas, as the name server and each of them tell it. */
public final class Replicas {
  private static final long CATCH_UP_NANOS = Duration.ofSeconds(2).toNanos();

  /** What a replica says of itself. Under ACL it may say no more than that it is there. */
  private record Report(String address, boolean opaque, boolean master, long logEnd) {}

  private final AdminClient admin;
  private final String brokerName;
  private final Map<String, String> nodeNames;
  // The name server forgets a replica as soon as it dies.
  private final Set<String> everSeen = new TreeSet<>();
  private long settledEnd;
  private long recentEnd;
  private long recentNanos = System.nanoTime();

  /** The names are by address. A node that has none goes by its address. */
  public Replicas(AdminClient admin, String brokerName, Map<String, String> nodeNames) {
    this.admin = admin;
    this.brokerName = brokerName;
    this.nodeNames = nodeNames;
  }

  String brokerName() {
    return brokerName;
  }

  /**
   * The master's address, if the name server has one, it agrees, and no other replica disputes it.
   */
  Optional<String> undisputedMaster(@Nullable BrokerData listed) {
    Leaders.View view = look(listed);
    return view.leader() != null
            && view.inSync().contains(view.leader())
            && view.staleLeaders().isEmpty()
        ? AdminClient.master(listed)
        : Optional.empty();
  }

  public Leaders.View look(@Nullable BrokerData listed) {
    List<String> all = remember(listed);
    Map<String, Report> reports = new TreeMap<>();
    Attempts.ofEach(all, this::report).forEach(it -> reports.put(it.address(), it));
    // The name server prefers the newer of two masters. One that is silent may only be slow.
    Optional<String> leader =
        AdminClient.master(listed)
            .filter(
                it ->
                    !reports.containsKey(it)
                        || reports.get(it).master()
                        || reports.get(it).opaque());
    Set<String> stale =
        reports.values().stream()
            .filter(report -> report.master() && !leader.equals(Optional.of(report.address())))
            .map(report -> name(report.address()))
            .collect(Collectors.toSet());
    Set<String> inSync = new HashSet<>();
    Report master = leader.map(reports::get).orElse(null);
    if (master != null) {
      inSync.add(name(master.address()));
      List<Report> slaves =
          reports.values().stream().filter(it -> !it.master() && !it.equals(master)).toList();
      keepingUp(master, slaves).forEach(slave -> inSync.add(name(slave.address())));
    }
    return new Leaders.View(
        leader.map(this::name).orElse(null),
        stale,
        all.stream().map(this::name).sorted().toList(),
        inSync,
        leader.isPresent() && inSync.size() == all.size());
  }

  private synchronized List<String> remember(@Nullable BrokerData listed) {
    if (listed != null) {
      everSeen.addAll(AdminClient.replicas(listed));
    }
    return List.copyOf(everSeen);
  }

  private Optional<Report> report(String address) {
    try {
      Map<String, String> facts =
          admin.get(api -> api.getBrokerRuntimeInfo(address, AdminClient.POLL_MS).getTable());
      return Optional.of(
          new Report(
              address,
              !facts.containsKey("brokerActive"),
              Boolean.parseBoolean(facts.get("brokerActive")),
              Long.parseLong(facts.getOrDefault("commitLogMaxOffset", "0"))));
    } catch (AdminClient.Failure e) {
      return e.denied() ? Optional.of(new Report(address, true, false, 0)) : Optional.empty();
    }
  }

  private List<Report> keepingUp(Report master, List<Report> slaves) {
    if (slaves.isEmpty() || master.opaque()) {
      return slaves;
    }
    HARuntimeInfo status;
    try {
      status = admin.get(api -> api.getBrokerHAStatus(master.address(), AdminClient.POLL_MS));
    } catch (AdminClient.Failure e) {
      // DLedger keeps no list of who is in sync.
      long wanted = settledEnd(master.logEnd());
      return slaves.stream().filter(slave -> e.answered() && slave.logEnd() >= wanted).toList();
    }
    // The master knows its slaves by their outgoing ports, so on one host only their logs tell them
    // apart.
    List<String> hosts =
        status.getHaConnectionInfo().stream()
            .filter(it -> it.isInSync())
            .map(it -> hostOf(it.getAddr()))
            .toList();
    return slaves.stream()
        .sorted(
            Comparator.<Report, Boolean>comparing(slave -> hosts.contains(hostOf(slave.address())))
                .thenComparingLong(Report::logEnd)
                .reversed())
        .limit(Math.max(0, Math.min(hosts.size(), status.getInSyncSlaveNums())))
        .toList();
  }

  /** Where the master's log ended long enough ago for a healthy follower to have got there. */
  private synchronized long settledEnd(long masterEnd) {
    if (System.nanoTime() - recentNanos > CATCH_UP_NANOS) {
      settledEnd = recentEnd;
      recentEnd = masterEnd;
      recentNanos = System.nanoTime();
    }
    return Math.min(settledEnd, masterEnd);
  }

  private String name(String address) {
    return nodeNames.getOrDefault(address, address);
  }

  private static String hostOf(String address) {
    return address.replaceFirst(":\\d+$", "");
  }
}
