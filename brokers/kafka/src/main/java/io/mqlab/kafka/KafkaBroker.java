package io.mqlab.kafka;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.ability.Sharing;
import io.mqlab.ability.clean.Cleaner;
import io.mqlab.api.Address;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Knob;
import io.mqlab.api.broker.Session;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Step;
import io.mqlab.api.scenario.Target;
import io.mqlab.api.workload.Workload;
import io.mqlab.kafka.admin.KafkaCleaner;
import io.mqlab.kafka.admin.NodeRoles;
import io.mqlab.kafka.client.KafkaRequests;
import io.mqlab.kafka.deploy.Installer;
import io.mqlab.kafka.deploy.KafkaDeployment;
import io.mqlab.kafka.doctor.KafkaDoctor;
import io.mqlab.kafka.files.KafkaDriverImport;
import io.mqlab.kafka.files.KafkaFiles;
import io.mqlab.kafka.files.KafkaFormats;
import io.mqlab.kafka.model.ReplicationModel;
import io.mqlab.kafka.release.KafkaReleases;
import io.mqlab.kafka.settings.ClientSettings;
import io.mqlab.kafka.settings.KafkaDurability;
import io.mqlab.kafka.settings.KafkaSafeSettings;
import io.mqlab.kafka.settings.ServerSettings;
import io.mqlab.kafka.settings.SettingRules;
import io.mqlab.kafka.transactions.TransactionWorkload;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Apache Kafka in KRaft mode. */
public final class KafkaBroker implements Broker {
  static final int USUAL_PORT = 9092;

  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public List<String> schemes() {
    return List.of("kafka");
  }

  @Override
  public Optional<String> defaultVersion() {
    return Optional.of("4.4.0");
  }

  @Override
  public boolean hasQueues() {
    return true;
  }

  @Override
  public List<Workload> workloads() {
    return List.of(TransactionWorkload.WORKLOAD);
  }

  @Override
  public Map<String, String> defaults(String workload) {
    return TransactionWorkload.DEFAULTS;
  }

  @Override
  public Optional<String> relayObstacle(Scenario scenario) {
    return Optional.empty();
  }

  @Override
  public Set<Step.Role> roles(Scenario scenario) {
    return NodeRoles.ALL;
  }

  @Override
  public boolean takesNodeSettings() {
    return true;
  }

  @Override
  public void validate(Scenario scenario) {
    if (scenario.target() instanceof Target.Running url) {
      clients(scenario, url, "mqlab");
    }
    scenario.clientRelease().ifPresent(it -> KafkaReleases.check(scenario, it.version()));
    SettingRules.check(scenario);
  }

  @Override
  public Installation install(Scenario scenario, Artifacts artifacts) {
    return Installer.install(scenario, artifacts);
  }

  @Override
  public Deployment deploy(Scenario scenario, Installation installation, List<Host> hosts) {
    return new KafkaDeployment(scenario, installation, hosts);
  }

  @Override
  public Session connect(Scenario scenario, Target.Running target, String runName) {
    return new KafkaSharing().connect(scenario, target, runName, Sharing.Role.SOLE);
  }

  @Override
  public List<?> abilities() {
    return List.of(
        new KafkaSharing(),
        new KafkaOutsideClients(),
        new KafkaDriverImport(),
        new KafkaRequests(),
        new KafkaReleases(),
        new KafkaSafeSettings(),
        new KafkaDurability(),
        new KafkaFiles(),
        new KafkaFormats(),
        new KafkaDoctor(
            request -> clients(request.scenario(), request.target(), "mqlab-doctor").admin()),
        new ReplicationModel(scenario -> new ServerSettings(scenario).all()),
        (Cleaner.Factory) KafkaBroker::cleaner);
  }

  private static Cleaner cleaner(Scenario scenario, Target.Running target) {
    return new KafkaCleaner(clients(scenario, target, "mqlab-clean").admin());
  }

  @Override
  public List<Knob> knobs(Scenario scenario) {
    return List.of(
        Knob.of("producer.batch.size", "131072", "524288"),
        Knob.of("producer.compression.type", "lz4", "zstd", "snappy", "none"),
        Knob.of("producer.linger.ms", "20", "0"),
        Knob.of("consumer.max.poll.records", "2000"),
        Knob.of("consumer.fetch.min.bytes", "65536", "1"),
        Knob.of(
            "partitions",
            String.valueOf(2 * scenario.load().consumers()),
            String.valueOf(4 * scenario.load().consumers())));
  }

  @Override
  public List<URL> catalog() {
    return Stream.of(
            "acks-0",
            "acks-1",
            "unclean-election",
            "retry-duplicates",
            "commit-before-processing",
            "power-cut",
            "read-uncommitted",
            "one-replica",
            "min-isr-1",
            "retry-reordering",
            "auto-commit-in-transactions",
            "unsynced-time-index",
            "17754",
            "last-replica-standing",
            "13598",
            "18641",
            "19012")
        .map(name -> KafkaBroker.class.getResource("catalog/kafka-" + name + ".yaml"))
        .toList();
  }

  static ClientSettings clients(Scenario scenario, Target.Running url, String runName) {
    refuseIf(
        url.credentials() != null,
        "a kafka:// URL takes no user or password. Put SASL settings in a file, and give"
            + " --config.");
    String form = "kafka://HOST:PORT or kafka://HOST:PORT,HOST:PORT";
    return ClientSettings.of(scenario, Address.inUrl(url.location(), USUAL_PORT, form), runName);
  }
}
