package io.mqlab.engine.cluster;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.Membership;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Session;
import io.mqlab.api.deploy.OpenCluster;
import io.mqlab.api.scenario.App;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Hosts;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.api.scenario.Zones;
import io.mqlab.engine.Run;
import io.mqlab.engine.Teardown;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.measure.GaugeCollector;
import io.mqlab.lab.cluster.Lab;
import io.mqlab.lab.cluster.Server;
import io.mqlab.lab.fault.FaultTargets;
import io.mqlab.lab.fault.Servers;
import io.mqlab.lab.remote.RemoteLab;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The cluster on which a run takes place, whether mqlab started it or the user has it. */
public final class ClusterUnderTest {
  private final Session session;
  private final Map<String, String> environment = new LinkedHashMap<>();

  private final Set<String> removalRules = new TreeSet<>();
  private Optional<Leaders> leaders;
  private Optional<Lab> lab = Optional.empty();
  private List<Server> servers = List.of();
  private FaultTargets targets = FaultTargets.NONE;
  private Optional<ClientAccess> access = Optional.empty();

  public ClusterUnderTest(Session session) {
    this.session = session;
    this.leaders = session.ability(Leaders.class);
    environment.put("brokers", Integer.toString(session.brokers()));
  }

  /** The user's cluster, perhaps with its hosts at hand for faults and gauges. */
  public static ClusterUnderTest connect(Run run, Optional<RemoteLab> hosts, Teardown teardown) {
    hosts.ifPresent(it -> teardown.add(it::close));
    Target.Running url = (Target.Running) run.scenario().target();
    run.progress().phase("Connecting to the cluster");
    run.note("Connecting to " + url);
    Session session = run.broker().connect(run.scenario(), url, run.name());
    teardown.add(session::close);
    ClusterUnderTest cluster = new ClusterUnderTest(session);
    if (hosts.isPresent()) {
      RemoteLab lab = hosts.get();
      cluster.lab = Optional.of(lab);
      cluster.environment.putAll(lab.environment());
      if (!run.scenario().faults().injected().isEmpty()) {
        Hosts named = run.scenario().cluster().hosts();
        cluster.leaders = Optional.of(HostedLeaders.check(session, lab, named, run.clock()));
        cluster.targets =
            new FaultTargets(
                lab.services(),
                named.nodeNames(),
                named.coordinatorNames(),
                Zones.NONE,
                lab.network(),
                Optional.empty(),
                Servers.UNKNOWN);
      }
    }
    return cluster;
  }

  /** One run of many on a cluster that outlives it. */
  public static ClusterUnderTest join(Run run, StartedCluster started, Teardown teardown) {
    return on(started, started.deployment().connectAgain(run.scenario(), run.name()), teardown);
  }

  public static ClusterUnderTest start(Run run, Releases releases, Lab lab, Teardown teardown) {
    Scenario scenario = run.scenario();
    StartedCluster started =
        StartedCluster.start(
            run.resolved(), releases, lab, run.folder().logs(), run.progress(), run.interrupted());
    teardown.add(lab::close);
    teardown.add(started.cluster()::close);
    if (scenario.faults().needs(FaultKind.Need.REQUESTS)) {
      started.readRequests(run.broker());
    }
    ClusterUnderTest cluster =
        scenario.app().isPresent()
            ? forApp(run, scenario.app().get(), started, teardown)
            : on(started, started.deployment().connect(run.name()), teardown);
    Optional<Membership> membership = cluster.session.ability(Membership.class);
    if (membership.isEmpty() && scenario.faults().needs(FaultKind.Need.MEMBERSHIP)) {
      throw new BadInputException("the fault membership is not possible with this target.");
    }
    lab.syncVolumes();
    cluster.targets = started.targets(run.resolved(), membership);
    return cluster;
  }

  /** With no topic named, the leader is that of the first that the application makes. */
  private static ClusterUnderTest forApp(
      Run run, App app, StartedCluster started, Teardown teardown) {
    OpenCluster open = started.open(app.topics(), teardown, run.folder().logs(), run.interrupted());
    ClusterUnderTest cluster = on(started, open.session(run.name()), teardown);
    Optional<String> named = app.topics().stream().findFirst();
    cluster.leaders =
        Optional.of(() -> open.look(named.or(() -> open.topics().stream().sorted().findFirst())));
    cluster.access = Optional.of(ClientAccess.of(open, Map.of()));
    return cluster;
  }

  private static ClusterUnderTest on(StartedCluster started, Session session, Teardown teardown) {
    teardown.add(session::close);
    ClusterUnderTest cluster = new ClusterUnderTest(session);
    cluster.lab = Optional.of(started.lab());
    cluster.servers = started.cluster().nodes();
    cluster.environment.putAll(started.environment());
    return cluster;
  }

  public Session session() {
    return session;
  }

  public MessageSession messages() {
    return (MessageSession) session;
  }

  /** In a run of the user's application. */
  public ClientAccess access() {
    return access.orElseThrow();
  }

  /** They name nodes as the {@link #targets} do. */
  public Optional<Leaders> leaders() {
    return leaders;
  }

  public FaultTargets targets() {
    return targets;
  }

  public Map<String, String> environment() {
    return environment;
  }

  /** For each node that ended by itself, its log's last complaint. */
  public Map<String, String> crashes() {
    Map<String, String> crashes = new TreeMap<>();
    Stream.concat(servers.stream(), targets.nodes().stream())
        .forEach(node -> node.crash().ifPresent(complaint -> crashes.put(node.name(), complaint)));
    return crashes;
  }

  /** Whether the producers ask for no acknowledgement. */
  public boolean unconfirmed() {
    return session instanceof MessageSession messages && !messages.confirmsSends();
  }

  /** Notes what the broker has said that it removed messages by. */
  public void removedBy(String rule) {
    removalRules.add(rule);
  }

  /** The cluster's side of the run. Nodes' complaints are quoted, so they are scrubbed. */
  public Observations.ClusterSeen observe(ClusterWatch watch, UnaryOperator<String> scrub) {
    Map<Advice.Anomaly, Advice.Cause> causes = new EnumMap<>(Advice.Anomaly.class);
    Optional<Advice> advice = session.ability(Advice.class);
    for (Advice.Anomaly anomaly : Advice.Anomaly.values()) {
      advice.flatMap(it -> it.explain(anomaly)).ifPresent(cause -> causes.put(anomaly, cause));
    }
    Map<String, String> crashes = crashes();
    crashes.replaceAll((node, complaint) -> scrub.apply(complaint));
    return new Observations.ClusterSeen(
        session.client(),
        session.brokers(),
        watch.canSeeLeaders(),
        session.ability(Log.class).isPresent(),
        unconfirmed(),
        watch.timelines(),
        crashes,
        List.copyOf(removalRules),
        causes,
        lab.filter(Lab::relayed).isPresent() ? Boolean.TRUE : null);
  }

  public Optional<String> failure() {
    return lab.flatMap(Lab::failure);
  }

  public GaugeCollector gauges(Clock clock) {
    return new GaugeCollector(
        this::processes,
        lab.flatMap(Lab::dataFolder),
        () -> lab.map(Lab::readings).orElse(Map.of()),
        clock);
  }

  /** The running servers that mqlab started on this machine. */
  private Map<String, ProcessHandle> processes() {
    Map<String, ProcessHandle> processes = new HashMap<>();
    servers.forEach(node -> node.handle().ifPresent(handle -> processes.put(node.name(), handle)));
    return processes;
  }
}
