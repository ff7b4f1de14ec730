package io.mqlab.cli.support;

import static io.mqlab.cli.support.Scenarios.value;

import io.mqlab.api.Clock;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.lab.cluster.Server;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.rocketmq.acl.common.AclClientRPCHook;
import org.apache.rocketmq.acl.common.SessionCredentials;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.impl.ClientRemotingProcessor;
import org.apache.rocketmq.client.impl.MQClientAPIImpl;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.remoting.netty.NettyClientConfig;

/** A real name server and one broker on loopback, which stand for a cluster that the user runs. */
public final class TestRocket implements AutoCloseable {
  public static final long CALL_MS = 10_000;
  private static TestRocket shared;

  private final LoopbackCluster cluster;
  private final MQClientAPIImpl admin;

  /** Starts it with these {@code scope.key} settings. ACL keys among them turn ACL on. */
  public TestRocket(Map<String, String> settings) {
    ScenarioDraft draft =
        ScenarioCommand.on(Mode.VERIFY, "rocketmq")
            .with(Option.NODES, value("1"))
            .with(Option.TIMEOUTS, value("stock"))
            // On a busy machine, the stock 200 ms would turn sends away.
            .withSetting("broker.waitTimeMillsInSendQueue", value("10000"));
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      draft = draft.withSetting(setting.getKey(), value(setting.getValue()));
    }
    cluster = new LoopbackCluster(draft, List.of("n1", "ns"));
    cluster.start();
    AclClientRPCHook signer =
        settings.containsKey("client.accessKey")
            ? new AclClientRPCHook(
                new SessionCredentials(
                    settings.get("client.accessKey"), settings.get("client.secretKey")))
            : null;
    admin =
        new MQClientAPIImpl(
            new NettyClientConfig(), new ClientRemotingProcessor(null), signer, new ClientConfig());
    admin.updateNameServerAddressList(address());
    admin.start();
  }

  /** One for all the tests that need nothing special. It ends with their JVM. */
  public static synchronized TestRocket shared() {
    if (shared == null) {
      shared = new TestRocket(Map.of("broker.flushDiskType", "ASYNC_FLUSH"));
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  /** The name server's. */
  public String address() {
    return cluster.hosts().get(1).endpoint(9876).toString();
  }

  public String brokerAddress() {
    return cluster.hosts().get(0).endpoint(10911).toString();
  }

  public String url() {
    return "rocketmq://" + address();
  }

  public MQClientAPIImpl admin() {
    return admin;
  }

  /** The broker. */
  public Server node() {
    return cluster.node(0);
  }

  /** Makes a topic with a new name, and returns the name. */
  public String createTopic(int queues) throws Exception {
    String name = "users-" + UUID.randomUUID();
    admin.createTopic(brokerAddress(), name, new TopicConfig(name, queues, queues, 6), CALL_MS);
    Clock.SYSTEM.after(Duration.ofSeconds(30)).await(() -> routed().contains(name));
    return name;
  }

  /** The names of all topics and groups, on the broker or in the name server. */
  public Set<String> names() throws Exception {
    Set<String> names = new TreeSet<>(routed());
    names.addAll(admin.getAllTopicConfig(brokerAddress(), CALL_MS).getTopicConfigTable().keySet());
    names.addAll(
        admin
            .getAllSubscriptionGroup(brokerAddress(), CALL_MS)
            .getSubscriptionGroupTable()
            .keySet());
    return names;
  }

  private Set<String> routed() {
    try {
      return admin.getTopicListFromNameServer(CALL_MS).getTopicList();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    admin.shutdown();
    cluster.close();
  }
}
