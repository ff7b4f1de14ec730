package io.mqlab.rabbitmq;

import io.mqlab.api.BadInputException;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Cleaner;
import io.mqlab.api.broker.ClientFormats;
import io.mqlab.api.broker.DriverImport;
import io.mqlab.api.broker.Knob;
import io.mqlab.api.broker.Session;
import io.mqlab.api.broker.Sharing;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.doctor.Doctor;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.api.settings.ClusterFiles;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** RabbitMQ 3.10 to 4.x, over AMQP 0-9-1. */
public final class RabbitBroker implements Broker {
  // A cluster that mqlab starts has its own user, and its own certificates.
  static final Pattern LOGIN =
      Pattern.compile("username|password|virtual\\.host|sasl\\..*|ssl\\.(?!algorithm).*");

  @Override
  public String name() {
    return "rabbitmq";
  }

  @Override
  public List<String> schemes() {
    return List.of("amqp", "amqps");
  }

  @Override
  public boolean consumersSharePartitions() {
    return true;
  }

  @Override
  public void validate(Scenario scenario) {
    Options options = Plan.of(scenario).options();
    List<String> nodes = scenario.cluster().brokerNames();
    if (scenario.target() instanceof Target.Running url) {
      Access access = Access.of(url, options);
      management(scenario, access, options);
      nodes = access.nodes().stream().map(Access.Endpoint::name).toList();
    } else {
      ServerSettings.check(scenario);
      for (Key key : Key.values()) {
        if (options.typed(key) && LOGIN.matcher(key.text).matches()) {
          throw options.problem(
              key, "is for a cluster's URL. For TLS to started nodes, give --tls.");
        }
      }
    }
    Access.checkNames(Key.PRODUCER_NODES, options, nodes);
    Access.checkNames(Key.CONSUMER_NODES, options, nodes);
  }

  @Override
  public Installation install(Scenario scenario, Artifacts artifacts) {
    Programs programs = Programs.find(scenario.cluster(), artifacts);
    Plan.of(scenario).checkAgainst(programs.version());
    new ServerSettings(scenario, programs.version()).checkAgainst(programs);
    return programs.installation();
  }

  @Override
  public Deployment deploy(Scenario scenario, Installation installation, List<Host> hosts) {
    return new RabbitDeployment(scenario, Programs.of(installation), hosts);
  }

  @Override
  public Session connect(Scenario scenario, Target.Running target, String runName) {
    return open(scenario, target, runName, Optional.empty());
  }

  private static Sharing.Shared open(
      Scenario scenario, Target.Running target, String runName, Optional<Sharing.Role> role) {
    Plan plan = Plan.of(scenario);
    Access access = Access.of(target, plan.options());
    Optional<ManagementApi> management = management(scenario, access, plan.options());
    return new Opening(plan, access, runName).onUsersCluster(management, role);
  }

  @Override
  public Optional<Cleaner> cleaner(Scenario scenario, Target.Running target) {
    Options options = new Options(scenario);
    Access access = Access.of(target, options);
    ManagementApi api =
        management(scenario, access, options)
            .orElseThrow(
                () ->
                    new BadInputException(
                        "AMQP cannot list queues. Give --management-url http://HOST:15672."));
    return Optional.of(new RabbitCleaner(api, access.virtualHost()));
  }

  @Override
  public Optional<Sharing> sharing() {
    return Optional.of(new RabbitSharing(RabbitBroker::open));
  }

  @Override
  public List<Knob> knobs(Scenario scenario) {
    Plan plan = Plan.of(scenario);
    List<Knob> knobs = new ArrayList<>();
    if (plan.options().on(Key.CONFIRMS)) {
      knobs.add(Knob.of(Key.CONFIRM_WINDOW.toString(), "200", "5000"));
    }
    if (plan.options().off(Key.AUTO_ACK)) {
      // Prefetch first, since a batch of acknowledgements must fit into it.
      knobs.add(Knob.of(Key.PREFETCH.toString(), "2000", "100"));
      if (plan.existing().isEmpty()) {
        knobs.add(Knob.of(Key.ACK_EVERY.toString(), "50", "10"));
      }
    }
    if (plan.existing().isEmpty() && !plan.options().is(Key.EXCHANGE_TYPE, "fanout")) {
      knobs.add(
          Knob.of(
              "partitions",
              String.valueOf(2 * plan.partitions()),
              String.valueOf(4 * plan.partitions())));
    }
    // Each client has a channel of its own.
    if (scenario.load().producers() > 0) {
      knobs.add(Knob.of("producers", String.valueOf(2 * scenario.load().producers())));
    }
    if (scenario.load().consumers() > 0) {
      knobs.add(Knob.of("consumers", String.valueOf(2 * scenario.load().consumers())));
    }
    return knobs;
  }

  @Override
  public Optional<ClusterFiles> clusterFiles() {
    return Optional.of(new RabbitFiles());
  }

  @Override
  public Optional<Doctor> doctor() {
    return Optional.of(new RabbitDoctor());
  }

  @Override
  public Optional<ClientFormats> clientFormats() {
    return Optional.of(RabbitFormats::read);
  }

  @Override
  public List<URL> catalog() {
    return Stream.of("mirrored-split-brain", "auto-ack", "transient-messages")
        .map(name -> RabbitBroker.class.getResource("catalog/rabbitmq-" + name + ".yaml"))
        .toList();
  }

  @Override
  public Optional<DriverImport> driverImport() {
    return Optional.of(new RabbitDriverImport());
  }

  private static Optional<ManagementApi> management(
      Scenario scenario, Access access, Options options) {
    return Optional.ofNullable(scenario.cluster().managementUrl())
        .map(url -> new ManagementApi(url, access, options));
  }
}
