package io.mqlab.junit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A real cluster for a test, of three nodes unless its options say otherwise.
 *
 * <pre>
 * &#64;RegisterExtension
 * static MqlabCluster kafka = MqlabCluster.of("kafka").topics("orders");
 *
 * &#64;Test
 * void survivesAFailover() {
 *   Orders orders = new Orders(kafka.bootstrap());
 *   kafka.killLeader("orders");
 *   ...
 * }
 * </pre>
 *
 * <p>In a static field it lasts for the class, and is healed after each test. In an instance field
 * each test gets a new one. It never outlives the JVM.
 *
 * <p>A fault's method returns mqlab's account of it once it is in force, and throws {@link
 * MqlabClusterException} if it was refused or did not take effect. The fault lasts until {@link
 * #heal}. Any thread may call these methods. A node is a name ({@code n1}), a zone ({@code z1}) or
 * a role ({@code leader}, {@code follower}, {@code followers}, {@code it}, {@code others}, {@code
 * all}). Where no topic is given, roles are those for the first topic that was made.
 */
public final class MqlabCluster
    implements BeforeAllCallback, AfterAllCallback, BeforeEachCallback, AfterEachCallback {
  private final List<String> arguments;
  // The classes and tests that are using it. The first starts it, and the last stops it.
  private final Set<String> users = new HashSet<>();
  private @Nullable Path executable;
  private Path reports = Path.of("target", "mqlab");
  private Duration timeout = Duration.ofMinutes(10);
  private volatile @Nullable UpProcess up;

  private MqlabCluster(String target) {
    this.arguments = new ArrayList<>(List.of(target));
  }

  /** A cluster of a broker that {@code mqlab up} can start, such as {@code kafka}. */
  public static MqlabCluster of(String target) {
    return new MqlabCluster(target);
  }

  /** Adds options of {@code mqlab up}, a word each: {@code options("--zones", "3")}. */
  public MqlabCluster options(String... words) {
    return configure(() -> arguments.addAll(List.of(words)));
  }

  /** Has these topics or queues created first. */
  public MqlabCluster topics(String... names) {
    return options("--topic=" + String.join(",", names));
  }

  /**
   * Says where {@code bin/mqlab} is. Otherwise the system property {@code mqlab.executable} does,
   * or the environment variable {@code MQLAB_EXECUTABLE}, or the {@code PATH}.
   */
  public MqlabCluster executable(Path file) {
    return configure(() -> executable = Objects.requireNonNull(file));
  }

  /** Puts reports and logs in this folder, and not in {@code target/mqlab}. */
  public MqlabCluster reportsIn(Path folder) {
    return configure(() -> reports = Objects.requireNonNull(folder));
  }

  /**
   * Limits the start, each fault or heal, and the stop. The default is 10 minutes, since the first
   * start downloads the broker.
   */
  public MqlabCluster timeout(Duration longest) {
    if (longest.toMillis() <= 0) {
      throw new IllegalArgumentException("the timeout must be at least 1 ms, and is " + longest);
    }
    return configure(() -> timeout = longest);
  }

  /** {@code host:port[,host:port]}: Kafka's brokers, RabbitMQ's nodes or RocketMQ's name server. */
  public String bootstrap() {
    return Objects.requireNonNull(environment().get("MQLAB_BOOTSTRAP"));
  }

  /** One URL that the broker's usual clients accept, with any login. */
  public String url() {
    return Objects.requireNonNull(environment().get("MQLAB_URL"));
  }

  /**
   * The variables to give a process that is to use the cluster, such as {@code MQLAB_BOOTSTRAP}.
   */
  public Map<String, String> environment() {
    return running().environment();
  }

  /** The folder with the nodes' logs. It gets {@code report.html} when the cluster stops. */
  public Path folder() {
    return running().folder();
  }

  /** Kills nodes with SIGKILL. The heal starts them again on their data. */
  public String kill(String node, String... more) {
    return fault(step("kill", node, more));
  }

  /** Kills the leader. It returns before another node has taken over. */
  public String killLeader() {
    return fault("kill-leader");
  }

  /** Kills the leader of this queue, or of this topic's first partition. */
  public String killLeader(String topic) {
    return fault("kill-leader", "--topic=" + topic);
  }

  /** Freezes nodes with SIGSTOP. */
  public String pause(String node, String... more) {
    return fault(step("pause", node, more));
  }

  /** Cuts these nodes off from the others. Clients still reach both sides. */
  public String partition(String node, String... more) {
    return fault(step("cut", node, more));
  }

  /** Cuts the leader off from the other nodes. */
  public String partitionLeader() {
    return fault("partition-leader");
  }

  /** Cuts off the leader of this queue, or of this topic's first partition. */
  public String partitionLeader(String topic) {
    return fault("partition-leader", "--topic=" + topic);
  }

  /** Delays all that goes to or from these nodes, by this much each way. */
  public String delay(Duration oneWay, String node, String... more) {
    return fault(step("delay", node, more), "--delay=" + oneWay.toNanos() / 1000 + "us");
  }

  /** Ends every fault, and returns once the cluster is whole. */
  public String heal() {
    return fault("heal");
  }

  /**
   * Plays any steps of a timeline: {@code fault("pause the leader for 3s", "--topic", "orders")}.
   *
   * @param options those of {@code mqlab fault}, a word each
   */
  public String fault(String steps, String... options) {
    return running().fault(steps, List.of(options));
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    enter(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    enter(context);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (leave(context)) {
      heal();
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    leave(context);
  }

  private synchronized void enter(ExtensionContext context) {
    if (up == null) {
      String test =
          context.getRequiredTestClass().getSimpleName()
              + context.getTestMethod().map(method -> "." + method.getName()).orElse("");
      Path mqlab =
          Executable.find(executable, System.getProperty(Executable.PROPERTY), System.getenv());
      up = new UpProcess(mqlab, arguments, reports, test, timeout);
    }
    users.add(context.getUniqueId());
  }

  /** Returns whether it was used, and stays up for others. */
  private synchronized boolean leave(ExtensionContext context) {
    boolean used = users.remove(context.getUniqueId());
    if (used && users.isEmpty()) {
      UpProcess last = running();
      up = null;
      last.stop();
      return false;
    }
    return used;
  }

  private synchronized MqlabCluster configure(Runnable change) {
    if (up != null) {
      throw new IllegalStateException(
          "the cluster is up already. Configure it where its field is declared.");
    }
    change.run();
    return this;
  }

  private UpProcess running() {
    UpProcess current = up;
    if (current == null) {
      throw new IllegalStateException(
          "the cluster is not up. Put it in a field with @RegisterExtension, which must be static"
              + " for use in @BeforeAll or a constructor.");
    }
    return current;
  }

  private static String step(String verb, String node, String... more) {
    List<String> nodes = new ArrayList<>(List.of(node));
    nodes.addAll(List.of(more));
    for (String name : nodes) {
      // mqlab would take no name for "any node", and a comma for the start of another step.
      if (!name.matches("[\\w-]+")) {
        throw new IllegalArgumentException(
            "'" + name + "' is no node. Give a name such as n1, or a role such as leader.");
      }
    }
    return verb + " " + String.join(" ", nodes);
  }
}
