package io.mqlab.engine;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.Membership;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Session;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Hosts;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.engine.measure.Resources;
import io.mqlab.lab.cluster.Server;
import io.mqlab.lab.fault.Targets;
import io.mqlab.lab.host.Lab;
import io.mqlab.lab.remote.RemoteLab;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The cluster on which a run takes place, whether mqlab started it or the user has it. */
final class Stage {
  private final Session session;
  private final Map<String, String> environment = new LinkedHashMap<>();

  private Optional<Leaders> leaders;
  private Optional<Lab> lab = Optional.empty();
  private List<Server> servers = List.of();
  private Targets targets = Targets.NONE;

  Stage(Session session) {
    this.session = session;
    this.leaders = session.ability(Leaders.class);
    environment.put("brokers", Integer.toString(session.brokers()));
  }

  /** The user's cluster, perhaps with its hosts at hand for faults and gauges. */
  static Stage connect(Run run, Optional<RemoteLab> hosts, Teardown teardown) {
    hosts.ifPresent(it -> teardown.add(it::close));
    Target.Running url = (Target.Running) run.scenario().target();
    run.progress().note("Connecting to " + url);
    Session session = run.broker().connect(run.scenario(), url, run.name());
    teardown.add(session::close);
    Stage stage = new Stage(session);
    if (hosts.isPresent()) {
      RemoteLab lab = hosts.get();
      stage.lab = Optional.of(lab);
      stage.environment.putAll(lab.environment());
      if (!run.scenario().faults().injected().isEmpty()) {
        Hosts named = run.scenario().cluster().hosts();
        stage.leaders = Optional.of(HostedLeaders.check(session, lab, named, run.clock()));
        stage.targets =
            new Targets(
                lab.services(),
                named.nodeNames(),
                named.coordinatorNames(),
                lab.network(),
                Optional.empty());
      }
    }
    return stage;
  }

  /** One run of many on a cluster that outlives it. */
  static Stage join(Run run, Deployed deployed, Teardown teardown) {
    return on(deployed, deployed.deployment().connectAgain(run.scenario(), run.name()), teardown);
  }

  static Stage start(Run run, Releases releases, Lab lab, Teardown teardown) {
    Scenario scenario = run.scenario();
    Deployed deployed =
        Deployed.start(
            run.broker(),
            scenario,
            releases,
            lab,
            run.folder().logs(),
            run.progress(),
            run.interrupted());
    teardown.add(lab::close);
    teardown.add(deployed.cluster()::close);
    Stage stage = on(deployed, deployed.deployment().connect(run.name()), teardown);
    Optional<Membership> membership = stage.session.ability(Membership.class);
    if (membership.isEmpty() && scenario.faults().kinds().contains(FaultKind.MEMBERSHIP)) {
      throw new BadInputException("the fault membership is not possible with this target.");
    }
    lab.syncVolumes();
    stage.targets =
        new Targets(
            deployed.nodes(scenario),
            scenario.cluster().brokerNames(),
            run.broker().serviceNames(),
            lab.network(),
            membership);
    return stage;
  }

  private static Stage on(Deployed deployed, Session session, Teardown teardown) {
    teardown.add(session::close);
    Stage stage = new Stage(session);
    stage.lab = Optional.of(deployed.lab());
    stage.servers = deployed.cluster().nodes();
    stage.environment.putAll(deployed.environment());
    return stage;
  }

  Session session() {
    return session;
  }

  MessageSession messages() {
    return (MessageSession) session;
  }

  /** They name nodes as the {@link #targets} do. */
  Optional<Leaders> leaders() {
    return leaders;
  }

  Targets targets() {
    return targets;
  }

  Map<String, String> environment() {
    return environment;
  }

  /** For each node that ended by itself, its log's last complaint. */
  Map<String, String> crashes() {
    Map<String, String> crashes = new TreeMap<>();
    Stream.concat(servers.stream(), targets.nodes().stream())
        .forEach(node -> node.crash().ifPresent(complaint -> crashes.put(node.name(), complaint)));
    return crashes;
  }

  Optional<String> lostHost() {
    return lab.flatMap(Lab::lostHost);
  }

  Resources resources(Clock clock) {
    return new Resources(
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
