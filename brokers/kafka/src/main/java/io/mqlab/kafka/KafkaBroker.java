package io.mqlab.kafka;

import io.mqlab.api.Address;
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
import io.mqlab.api.model.FormalModel;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.api.settings.ClusterFiles;
import io.mqlab.api.workload.Workload;
import io.mqlab.kafka.clientfile.KafkaFormats;
import io.mqlab.kafka.doctor.KafkaDoctor;
import io.mqlab.kafka.model.ReplicationModel;
import io.mqlab.kafka.transactions.TransactionWorkload;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Apache Kafka in KRaft mode. */
public final class KafkaBroker implements Broker {
  private static final int USUAL_PORT = 9092;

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
  public void validate(Scenario scenario) {
    if (scenario.target() instanceof Target.Running url) {
      bootstrapServers(url);
    }
    SettingRules.check(scenario);
  }

  @Override
  public Installation install(Scenario scenario, Artifacts artifacts) {
    return Installer.install(scenario, artifacts);
  }

  @Override
  public Deployment deploy(Scenario scenario, Installation installation, List<Host> hosts) {
    return new KraftDeployment(scenario, installation, hosts);
  }

  @Override
  public Session connect(Scenario scenario, Target.Running target, String runName) {
    return KafkaSession.open(scenario, bootstrapServers(target), runName, Optional.empty());
  }

  @Override
  public Optional<Cleaner> cleaner(Scenario scenario, Target.Running target) {
    return Optional.of(
        new KafkaCleaner(
            new ClientSettings(scenario, bootstrapServers(target), "mqlab-clean").admin()));
  }

  @Override
  public Optional<Sharing> sharing() {
    return Optional.of(new KafkaSharing(KafkaBroker::bootstrapServers));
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
            "read-uncommitted")
        .map(name -> KafkaBroker.class.getResource("catalog/kafka-" + name + ".yaml"))
        .toList();
  }

  @Override
  public Optional<DriverImport> driverImport() {
    return Optional.of(new KafkaDriverImport());
  }

  @Override
  public Optional<ClusterFiles> clusterFiles() {
    return Optional.of(new KafkaFiles());
  }

  @Override
  public Optional<ClientFormats> clientFormats() {
    return Optional.of(new KafkaFormats());
  }

  @Override
  public Optional<Doctor> doctor() {
    return Optional.of(
        new KafkaDoctor(
            visit ->
                new ClientSettings(
                        visit.scenario(), bootstrapServers(visit.target()), "mqlab-doctor")
                    .admin()));
  }

  @Override
  public Optional<FormalModel> model() {
    return Optional.of(new ReplicationModel(scenario -> new ServerSettings(scenario).all()));
  }

  private static String bootstrapServers(Target.Running url) {
    if (url.credentials() != null) {
      throw new BadInputException(
          "a kafka:// URL takes no user or password. Put SASL settings in a file, and give"
              + " --config.");
    }
    return Address.parseAll(url.location(), USUAL_PORT)
        .orElseThrow(
            () ->
                new BadInputException(
                    "the URL is not of the form kafka://HOST:PORT or kafka://HOST:PORT,HOST:PORT."))
        .stream()
        .map(Address::toString)
        .collect(Collectors.joining(","));
  }
}
