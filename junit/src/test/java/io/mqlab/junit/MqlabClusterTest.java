package io.mqlab.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Has JUnit run users' tests against a stand-in for mqlab. examples/junit-test has the real one.
 */
class MqlabClusterTest {
  private static MqlabCluster given;
  private static Consumer<MqlabCluster> body;

  @TempDir Path folder;

  static class InStaticField {
    @RegisterExtension static MqlabCluster cluster;

    @Test
    void outer() {
      body.accept(cluster);
    }

    @Nested
    class Inner {
      @Test
      void inner() {
        body.accept(cluster);
      }
    }
  }

  static class InInstanceField {
    @RegisterExtension MqlabCluster cluster = given;

    @RepeatedTest(2)
    void twice() {
      body.accept(cluster);
    }
  }

  /** A test's JVM that says when its cluster is up, and then waits to be killed. */
  static final class Doomed {
    public static void main(String[] arguments) throws InterruptedException {
      Path folder = Path.of(arguments[0]);
      UpProcess up =
          new UpProcess(
              folder.resolve("mqlab"), List.of("kafka"), folder, "Doomed", Duration.ofMinutes(1));
      System.out.println(up.environment().get("MQLAB_LAB"));
      Thread.sleep(300_000);
      up.stop();
    }
  }

  @BeforeEach
  void installStandIn() throws IOException {
    try (InputStream script = getClass().getResourceAsStream("mqlab.sh")) {
      Files.copy(script, folder.resolve("mqlab"));
    }
    Files.setPosixFilePermissions(
        folder.resolve("mqlab"), PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void aStaticOneLastsForTheClassAndIsHealedAfterEachTestEvenIfThatFails() throws IOException {
    MqlabCluster cluster = cluster("kafka").topics("a", "b").options("--set", "broker.x=$(y z)");

    List<Throwable> failures =
        run(
            InStaticField.class,
            cluster,
            it -> {
              throw new AssertionError(it.killLeader());
            });

    assertThat(failures).extracting(Throwable::getMessage).containsExactly("Done.", "Done.");
    assertThat(calls())
        .containsExactly(
            "up|kafka|--topic=a,b|--set|broker.x=$(y z)|InStaticField-1",
            "lab|fault|--|kill-leader",
            "lab|fault|--|heal",
            "lab|fault|--|kill-leader",
            "lab|fault|--|heal",
            "stopped");
  }

  @Test
  void anInstanceOneIsNewForEachTest() throws IOException {
    assertThat(
            run(
                InInstanceField.class,
                cluster("kafka"),
                it -> assertThat(it.folder()).hasParentRaw(folder)))
        .isEmpty();
    assertThat(calls())
        .containsExactly(
            "up|kafka|InInstanceField.twice-1",
            "stopped",
            "up|kafka|InInstanceField.twice-2",
            "stopped");
  }

  @Test
  void itGivesTheVariablesThatMqlabSetAndLogsNone() {
    Consumer<MqlabCluster> test =
        it -> {
          assertThat(it.environment())
              .containsOnlyKeys("MQLAB_BOOTSTRAP", "MQLAB_URL", "MQLAB_LAB", "AMQP_URL")
              .contains(entry("AMQP_URL", "two\nlines"));
          assertThat(it.bootstrap()).isEqualTo("a:1,b:2");
          assertThat(it.url()).isEqualTo("amqp://user:secret@a:1/?x=y");
        };

    assertThat(run(InStaticField.class, cluster("rabbitmq"), test)).isEmpty();
    assertThat(folder.resolve("InStaticField-1.log")).isEmptyFile();
  }

  @Test
  void eachMethodOrdersItsStep() throws IOException {
    Consumer<MqlabCluster> test =
        it -> {
          it.kill("n1", "n2");
          it.killLeader("orders");
          it.pause("follower");
          it.partition("z1");
          it.partitionLeader();
          it.partitionLeader("orders");
          it.delay(Duration.ofMillis(250), "n3");
          it.fault("restart it, heal", "--topic", "x");
        };

    assertThat(run(InStaticField.class, cluster("kafka"), test)).isEmpty();
    assertThat(calls())
        .containsSequence(
            "lab|fault|--|kill n1 n2",
            "lab|fault|--topic=orders|--|kill-leader",
            "lab|fault|--|pause follower",
            "lab|fault|--|cut z1",
            "lab|fault|--|partition-leader",
            "lab|fault|--topic=orders|--|partition-leader",
            "lab|fault|--delay=250000us|--|delay n3",
            "lab|fault|--topic|x|--|restart it, heal");
  }

  @Test
  void aFailedStartFailsTheClassWithMqlabsMessage() {
    assertThat(run(InStaticField.class, cluster("wrong"), MqlabCluster::heal))
        .singleElement()
        .satisfies(
            e ->
                assertThat(e)
                    .hasMessageContainingAll("exit code 2", "unknown target 'wrong'")
                    .hasNoSuppressedExceptions());
  }

  @Test
  void aFailedFaultFailsTheTestWithMqlabsMessage() {
    assertThat(run(InInstanceField.class, cluster("kafka"), it -> it.kill("n9")))
        .hasSize(2)
        .allSatisfy(
            e ->
                assertThat(e)
                    .isInstanceOf(MqlabClusterException.class)
                    .hasMessageContaining("unknown node 'n9'"));
  }

  @Test
  void aClusterThatMqlabGaveUpFailsTestsThatPassed() {
    assertThat(run(InStaticField.class, cluster("fragile"), it -> {}))
        .singleElement()
        .satisfies(e -> assertThat(e).hasMessageContainingAll("exit code 143", "the disk is full"));
  }

  @Test
  void aStartThatTakesTooLongIsEnded() throws IOException {
    assertThat(run(InStaticField.class, cluster("stuck").timeout(Duration.ofSeconds(3)), it -> {}))
        .singleElement()
        .satisfies(
            e -> assertThat(e).hasMessageContainingAll("took over 3000 ms", "Starting 3 nodes"));
    assertThat(ProcessHandle.of(Long.parseLong(calls().get(0)))).isEmpty();
  }

  @Test
  void mistakesInItsUseAreNamed() {
    assertThatThrownBy(cluster("kafka")::bootstrap).hasMessageContaining("@RegisterExtension");
    assertThatThrownBy(() -> cluster("kafka").kill("")).hasMessageContaining("is no node");
    assertThat(run(InStaticField.class, cluster("kafka"), it -> it.options("--nodes", "5")))
        .hasSize(2)
        .allSatisfy(e -> assertThat(e).hasMessageContaining("up already"));
  }

  @Test
  void theClusterEndsWhenTheTestsJvmIsKilled() throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process jvm =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                Doomed.class.getName(),
                folder.toString())
            .start();
    try {
      assertThat(jvm.inputReader().readLine()).isEqualTo("lab");
      assertThat(calls()).doesNotContain("stopped");
    } finally {
      jvm.destroyForcibly();
    }

    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    while (!calls().contains("stopped") && System.nanoTime() < deadline) {
      Thread.sleep(20);
    }
    assertThat(calls()).contains("stopped");
  }

  private MqlabCluster cluster(String target) {
    return MqlabCluster.of(target).executable(folder.resolve("mqlab")).reportsIn(folder);
  }

  private List<String> calls() throws IOException {
    return Files.readAllLines(folder.resolve("calls"));
  }

  /** Returns the failures. */
  private static List<Throwable> run(
      Class<?> tests, MqlabCluster cluster, Consumer<MqlabCluster> test) {
    given = cluster;
    InStaticField.cluster = cluster;
    body = test;
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(tests))
                .build(),
            listener);
    assertThat(listener.getSummary().getTestsFoundCount()).isEqualTo(2);
    return listener.getSummary().getFailures().stream()
        .map(TestExecutionSummary.Failure::getException)
        .toList();
  }
}
