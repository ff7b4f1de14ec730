package io.mqlab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.engine.MachineFacts;
import io.mqlab.engine.PlugIns;
import io.mqlab.lab.Commands;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.lab.fetch.Downloads;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Resolver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The release archive, unpacked in an awkward place and run by a user who cannot write there. */
class InstallIT {
  private static final String[] UNPRIVILEGED = {"unshare", "--user", "--map-user=1000"};
  private static final String BRIEF = "bench kafka --messages 100 --timeouts short";

  @TempDir static Path root;
  private static Path release;
  private static Path link;

  @BeforeAll
  static void install() throws IOException {
    Path place = Files.createDirectory(root.resolve("my [tools] é"));
    String name = "mqlab-" + MachineFacts.mqlabVersion();
    Commands.require(List.of("tar", "-xf", "target/" + name + ".tar.gz", "-C", place.toString()));
    release = place.resolve(name);
    Commands.require(List.of("chmod", "-R", "a-w", release.toString()));
    link =
        Files.createSymbolicLink(root.resolve("mq"), root.relativize(release.resolve("bin/mqlab")));
  }

  @AfterAll
  static void letItBeRemoved() {
    Commands.require(List.of("chmod", "-R", "u+w", release.toString()));
  }

  @Test
  void itKnowsItsVersionAndCompletesItsFlags() {
    assertThat(mqlab().run("--version").exits(0).out()).matches("mqlab \\d+\\.\\d+\\S*\n");
    assertThat(release.resolve("docs/guides/ci.md")).exists();

    String tab =
        ". \"$1\"; COMP_LINE='mqlab verify --fault-o'; COMP_WORDS=($COMP_LINE); COMP_CWORD=2;"
            + " _complete_mqlab; echo \"${COMPREPLY[*]}\"";
    assertThat(
            Commands.run(
                    List.of(
                        "bash", "-c", tab, "bash", release.resolve("completion.bash").toString()))
                .text())
        .contains("--fault-overlap")
        .doesNotContain("--rate");
  }

  @Test
  void itReadsNamesBeyondAsciiInTheCLocale() throws IOException {
    Path scenario =
        Files.copy(release.resolve("examples/kafka-acks-1.yaml"), root.resolve("größe 試.yaml"));

    assertThat(
            mqlab()
                .with("LC_ALL", "C")
                .run("run --dry-run --name Ölçü", scenario.toString())
                .exits(0)
                .out())
        .contains("name: Ölçü");
  }

  @ParameterizedTest
  @CsvSource({
    "KAFKA_OPTS, -Xnonsense, -Xnonsense",
    "KAFKA_HEAP_OPTS, -Xmx1k, heap",
    "JAVA_TOOL_OPTIONS, -XX:+Nonsense, Nonsense",
    "JAVA_HOME, /nowhere, Java is missing from /nowhere"
  })
  void aJvmThatCannotStartIsNoVerdict(String variable, String value, String cause) {
    assertThat(mqlab().with(variable, value).run("kafka-e2e-latency --help").exits(4).err())
        .contains(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "mkdir gone && cd gone && rmdir ../gone, the current folder no longer exists",
    "ulimit -v 300000, Java cannot start"
  })
  void norIsOneThatItsSurroundingsStop(String trouble, String cause) {
    Mqlab troubled =
        mqlab().with("MQLAB_JAVA_OPTS", "").under("sh", "-c", trouble + " && exec \"$@\"", "sh");

    assertThat(troubled.run("--version").exits(4).err()).contains(cause);
  }

  @Test
  void aDownloadCanBeStoppedAndSharedAndIsThenNotNeeded() throws Exception {
    Mqlab.Running second;
    try (Mirror mirror = new Mirror()) {
      Files.writeString(
          Files.createDirectory(root.resolve(".m2")).resolve("settings.xml"),
          "<settings><mirrors><mirror><id>test</id><mirrorOf>*</mirrorOf><url>http://127.0.0.1:"
              + mirror.server.getAddress().getPort()
              + "</url></mirror></mirrors></settings>");
      Mqlab.Running first =
          mqlab()
              .under(
                  Commands.join(List.of("env", "--default-signal=INT"), List.of(UNPRIVILEGED))
                      .toArray(String[]::new))
              .start(BRIEF);
      assertThat(mirror.stalled.await(5, TimeUnit.MINUTES)).as(Mqlab.read(first.err())).isTrue();
      second = mqlab().start(BRIEF).awaitProgress("Waiting for another run's download");

      Commands.require(
          Commands.script("kill -INT \"$1\"", List.of(String.valueOf(first.process().pid()))));

      assertThat(first.await().exits(4).err()).contains("stopped while fetching");
      second.awaitProgress("Starting");
    }
    // The only repository that these runs know has gone.
    Mqlab.Running offline = mqlab().start(BRIEF);

    second.await().exits(0);
    assertThat(offline.await().exits(0).err()).doesNotContain("Fetching");
    assertThat(root.resolve("mqlab-runs").toFile().list()).hasSize(2);
    assertThat(root.resolve("cache/class-archives")).isDirectoryContaining("glob:**/mqlab-*.jsa");
  }

  private static Mqlab mqlab() {
    return new Mqlab(root)
        .from(link)
        .under(UNPRIVILEGED)
        .with("MQLAB_CACHE", root.resolve("cache").toString())
        .with("MQLAB_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Duser.home=" + root);
  }

  /** A Maven repository on loopback, from the tests' own cache. It stalls once, inside a jar. */
  private static final class Mirror implements AutoCloseable {
    final CountDownLatch stalled = new CountDownLatch(1);
    final HttpServer server;
    private final Path repository;

    Mirror() throws IOException {
      Cache cache = Cache.from(System.getenv());
      ResolvedScenario kafka =
          Resolver.resolve(ScenarioCommand.on(Mode.BENCH, "kafka"), Map.of(), PlugIns::serving);
      kafka.broker().install(kafka.scenario(), new Downloads(cache, progress -> {}, () -> false));
      repository = cache.folder("maven");
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      server.createContext("/", this::serve);
      server.start();
    }

    private void serve(HttpExchange request) throws IOException {
      String path = request.getRequestURI().getPath().substring(1);
      Path file = repository.resolve(path.replaceFirst("\\.sha1$", ""));
      byte[] body = path.endsWith(".sha1") ? sha1(file) : Files.readAllBytes(file);
      // Otherwise each of many small answers would wait for a delayed acknowledgement.
      request.getResponseHeaders().add("Connection", "close");
      request.sendResponseHeaders(200, body.length);
      if (path.matches(".*/kafka-clients-.*\\.jar") && stalled.getCount() > 0) {
        request.getResponseBody().write(body, 0, 20_000);
        request.getResponseBody().flush();
        stalled.countDown();
        return;
      }
      try (request) {
        request.getResponseBody().write(body);
      }
    }

    private static byte[] sha1(Path file) throws IOException {
      try {
        byte[] digest = MessageDigest.getInstance("SHA-1").digest(Files.readAllBytes(file));
        return HexFormat.of().formatHex(digest).getBytes(UTF_8);
      } catch (NoSuchAlgorithmException e) {
        throw new IOException(e);
      }
    }

    @Override
    public void close() {
      server.stop(0);
    }
  }
}
