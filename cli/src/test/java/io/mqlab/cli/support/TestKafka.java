package io.mqlab.cli.support;

import static io.mqlab.cli.support.Scenarios.value;

import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.lab.cluster.Node;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** A real Kafka on loopback, which stands for a cluster that the user runs. */
public final class TestKafka implements AutoCloseable {
  private static final int JMX_PORT = 9999;
  private static TestKafka shared;

  private final Host host;
  private final LoopbackCluster cluster;
  private final Admin admin;

  /** Starts a broker with further lines in its properties, which may depend on its ports. */
  public TestKafka(Function<Host, String> moreProperties) {
    this(1, moreProperties);
  }

  /** Starts several. The addresses are those of the first, which alone has JMX. */
  public TestKafka(int nodes, Function<Host, String> moreProperties) {

    ScenarioDraft draft =
        ScenarioCommand.on(Mode.VERIFY, "kafka")
            .with(Option.NODES, value(String.valueOf(nodes)))
            .with(Option.TIMEOUTS, value("stock"));
    List<String> names = IntStream.rangeClosed(1, nodes).mapToObj(id -> "n" + id).toList();
    cluster =
        new LoopbackCluster(
            draft, names, (on, plan) -> on.name().equals("n1") ? withJmx(on, plan) : plan);
    host = cluster.hosts().get(0);
    for (Host each : cluster.hosts()) {
      Path properties = each.directory().resolve("server.properties");
      each.write("server.properties", Mqlab.read(properties) + moreProperties.apply(each));
    }
    cluster.start();
    admin = Admin.create(Map.of("bootstrap.servers", address()));
  }

  /** One broker for all the tests that need nothing special. It ends with their JVM. */
  public static synchronized TestKafka shared() {
    if (shared == null) {
      shared =
          new TestKafka(
              host -> "log.retention.check.interval.ms=500\nlog.initial.task.delay.ms=0\n");
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  public String address() {
    return address(9092);
  }

  public String address(int usualPort) {
    return host.endpoint(usualPort).toString();
  }

  public String url() {
    return "kafka://" + address();
  }

  public String jmxAddress() {
    return address(JMX_PORT);
  }

  private static NodePlan withJmx(Host host, NodePlan plan) {
    List<String> server = new ArrayList<>(plan.server());
    server.add(1, "-Djava.rmi.server.hostname=" + host.address());
    Stream.of(
            "host=" + host.address(),
            "port=" + host.port(JMX_PORT),
            "rmi.port=" + host.port(JMX_PORT),
            "authenticate=false",
            "ssl=false")
        .forEach(setting -> server.add(1, "-Dcom.sun.management.jmxremote." + setting));
    return new NodePlan(plan.name(), plan.setup(), server);
  }

  /** Where the first broker keeps the first partition of the topic. */
  public Path logOf(String topic) {
    return host.directory().resolve("data").resolve(topic + "-0");
  }

  public Admin admin() {
    return admin;
  }

  public Node node() {
    return node(1);
  }

  public Node node(int id) {
    return cluster.node(id - 1);
  }

  /** That of the topic's first partition. */
  public long endOffset(String topic) throws Exception {
    TopicPartition partition = new TopicPartition(topic, 0);
    return admin
        .listOffsets(Map.of(partition, OffsetSpec.latest()))
        .partitionResult(partition)
        .get()
        .offset();
  }

  /** Makes a topic with a new name, and returns the name. */
  public String createTopic(int partitions, Map<String, String> settings) throws Exception {
    String name = "users-" + UUID.randomUUID();
    admin
        .createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
        .all()
        .get();
    return name;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    cluster.close();
  }
}
