package io.mqlab.cli.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mqlab.api.Clock;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.engine.PlugIns;
import io.mqlab.lab.Commands;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.lab.fetch.Downloads;
import io.mqlab.lab.host.Namespaces;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Resolver;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Real sshd servers named h1, h2 and so on, each in network and mount namespaces of its own, with
 * its own home folder. The login is a user who is not root, and has sudo. They and a control node
 * share a bridge that the machine itself cannot see, and all end with the test's JVM.
 */
public final class SshHosts implements AutoCloseable {
  /** The control node's address. Host N has 10.88.0.N. */
  public static final String CONTROL = "10.88.0.100";

  private final int count;
  private final Path folder;
  private final Process keeper;
  private final long controlPid;

  public SshHosts(int count, Path folder) throws IOException, URISyntaxException {
    assumeTrue(Namespaces.probe().asRoot(), "sshd in namespaces needs root");
    this.count = count;
    this.folder = Files.createDirectories(folder.resolve("hosts"));
    // Unpacked, since installing it would start a server on the machine.
    Path sshd =
        new Downloads(Cache.from(System.getenv()), progress -> {}, () -> false)
            .unpackedPackages(List.of("openssh-server"))
            .orElseThrow();
    keeper =
        new ProcessBuilder(
                "unshare",
                "--net",
                "--mount",
                "--pid",
                "--kill-child",
                "--mount-proc",
                "sh",
                Path.of(SshHosts.class.getResource("ssh-hosts.sh").toURI()).toString(),
                this.folder.toString(),
                sshd.toString(),
                String.valueOf(count),
                System.getProperty("java.home"))
            .redirectError(this.folder.resolve("log").toFile())
            .start();
    assertThat(keeper.inputReader().readLine())
        .as(() -> Mqlab.read(this.folder.resolve("log")))
        .isEqualTo("ready");
    controlPid = keeper.children().findFirst().orElseThrow().pid();
  }

  /** Fetches a broker into the cache, which the control node cannot do: it has no way out. */
  public static Installation install(String broker) {
    ResolvedScenario resolved =
        Resolver.resolve(ScenarioCommand.on(Mode.VERIFY, broker), Map.of(), PlugIns::serving);
    return resolved
        .broker()
        .install(
            resolved.scenario(),
            new Downloads(Cache.from(System.getenv()), progress -> {}, () -> false));
  }

  public static String address(String host) {
    return "10.88.0." + host.substring(1);
  }

  /** For {@code --ssh-config}. It also knows the hosts' keys. */
  public Path config() {
    return folder.resolve("config");
  }

  /** The login's home folder, as the test sees it. On the host it is {@code /run/home}. */
  public Path home(String host) {
    return folder.resolve(host);
  }

  /** Put before a command, it runs that on the control node, as the same process. */
  public List<String> onControlNode() {
    return List.of("nsenter", "--net=/proc/" + controlPid + "/ns/net", "--");
  }

  /** mqlab on the control node, in this working folder. */
  public Mqlab mqlab(Path workingFolder) {
    return new Mqlab(workingFolder).under(onControlNode().toArray(String[]::new));
  }

  /** Has the login's shell run a command line, and returns how that ended. */
  public Commands.Output on(String host, String commandLine) {
    return Commands.run(
        Commands.join(
            onControlNode(), List.of("ssh", "-F", config().toString(), host, commandLine)),
        Duration.ofMinutes(3));
  }

  /** As {@link #on}, for a command line that has to succeed. */
  public String must(String host, String commandLine) {
    Commands.Output output = on(host, commandLine);
    assertThat(output.exitCode()).as("%s: %s", commandLine, output.text()).isZero();
    return output.text();
  }

  /** Starts mqlab on the control node, with the hosts' configuration. */
  public Mqlab.Running start(Path workingFolder, String words, String... more) {
    return mqlab(workingFolder)
        .start(
            words,
            Stream.concat(Stream.of(more), Stream.of("--ssh-config", config().toString()))
                .toArray(String[]::new));
  }

  /** A host's whole firewall. */
  public String rules(String host) {
    return must(host, "sudo nft list ruleset");
  }

  public boolean connects(String from, String to, int port) {
    return on(from, "timeout 3 bash -c ': </dev/tcp/" + address(to) + "/" + port + "'").succeeded();
  }

  /** Waits until no host has a run's folder. */
  public void awaitNoRuns() {
    Supplier<List<String>> runs =
        () ->
            IntStream.rangeClosed(1, count)
                .mapToObj(n -> home("h" + n).resolve(".cache/mqlab/runs").toFile().list())
                .filter(Objects::nonNull)
                .flatMap(Stream::of)
                .toList();
    Clock.SYSTEM.after(Duration.ofSeconds(90)).await(() -> runs.get().isEmpty());
    assertThat(runs.get()).isEmpty();
  }

  /** The processes on the hosts whose command lines hold this text. */
  public Stream<ProcessHandle> running(String text) {
    return processes()
        .filter(
            it -> {
              try {
                return Files.readString(Path.of("/proc/" + it.pid() + "/cmdline")).contains(text);
              } catch (IOException ended) {
                return false;
              }
            });
  }

  /** Every process on the hosts. */
  public Stream<ProcessHandle> processes() {
    return keeper.descendants();
  }

  @Override
  public void close() {
    List<ProcessHandle> all = processes().toList();
    keeper.destroyForcibly();
    Clock.SYSTEM
        .after(Duration.ofSeconds(20))
        .await(() -> all.stream().noneMatch(ProcessHandle::isAlive));
  }
}
