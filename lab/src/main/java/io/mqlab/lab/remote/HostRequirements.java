package io.mqlab.lab.remote;

import io.mqlab.api.Words;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.lab.host.Volume;
import io.mqlab.lab.ssh.HostSurvey;
import io.mqlab.lab.ssh.SshConnection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a run needs of its hosts.
 *
 * @param ports by node, in the order of the hosts; none on the user's own cluster
 * @param releases to upload
 */
record HostRequirements(
    Scenario scenario, Map<String, Set<Integer>> ports, List<Installation> releases) {
  private static final long LEAST_FREE_BYTES = 1L << 30;

  Volume.Kind volume(String node) {
    return scenario.cluster().nodeNames().contains(node)
        ? Volume.Kind.neededBy(scenario.faults())
        : Volume.Kind.NONE;
  }

  boolean changesLinks() {
    return scenario.delaysLinks()
        || scenario.faults().kinds().stream()
            .flatMap(kind -> kind.needs().stream())
            .anyMatch(Need::onNetwork);
  }

  HostSurvey survey(String node, SshConnection host) {
    List<String> programs = new ArrayList<>(List.of("tar+", "xargs+"));
    // Only the commands for a user's own service need more of these than BusyBox has.
    programs.addAll(
        scenario.startsCluster() ? List.of("flock", "setsid") : List.of("flock+", "setsid+"));
    List<String> asRoot = new ArrayList<>();
    if (scenario.startsCluster() || changesLinks()) {
      programs.add("nft");
      asRoot.add("nft list tables");
    }
    if (scenario.delaysLinks()) {
      programs.addAll(List.of("ip", "tc"));
      asRoot.add("tc qdisc show");
    }
    if (volume(node) != Volume.Kind.NONE) {
      programs.addAll(List.of("unshare", "setpriv+", "mount"));
      asRoot.add("unshare --mount true");
    }
    if (volume(node) == Volume.Kind.IMAGE) {
      programs.addAll(List.of("mkfs.ext4", "losetup"));
      asRoot.add("losetup --find");
    }
    if (scenario.cluster().hosts().nodeNames().contains(node)
        && !scenario.startsCluster()
        && Stream.of(Need.KILL, Need.PAUSE).anyMatch(scenario.faults()::needs)) {
      asRoot.add("sh -c :");
    }
    return HostSurvey.of(host, Optional.ofNullable(scenario.cluster().dataDir()), programs, asRoot);
  }

  /** All that stands in the way on one host, a sentence each. */
  List<String> problems(SurveyedHost surveyed) {
    HostSurvey host = surveyed.survey();
    if (!host.fact("system").equals("Linux")) {
      return List.of("it runs " + host.fact("system") + ", and mqlab needs Linux there.");
    }
    List<String> problems = new ArrayList<>(host.problems());
    host.all("refused")
        .forEach(
            what ->
                problems.add(
                    "it will not run " + what + " as root. mqlab needs sudo with no password."));
    if (!surveyed.address().matches("[\\d.]+")) {
      problems.add(
          "SSH does not reach it over IPv4, so give its address: " + surveyed.name() + "=ADDRESS.");
    }
    if (!scenario.startsCluster()) {
      return problems;
    }
    List<String> taken =
        portsOf(surveyed.node()).stream()
            .filter(port -> host.all("listening").contains(String.format("%04X", port)))
            .map(String::valueOf)
            .toList();
    if (!taken.isEmpty()) {
      problems.add(
          "something listens on port %s. If a dead run left it, see 'mqlab clean'."
              .formatted(Words.some(taken)));
    }
    if (host.fact("free").matches("\\d{1,15}")
        && Long.parseLong(host.fact("free")) * 1024 < LEAST_FREE_BYTES) {
      problems.add(
          "its disk has %s free, and a node needs %s. Give a --data-dir on another disk."
              .formatted(
                  Words.bytes(Long.parseLong(host.fact("free")) * 1024),
                  Words.bytes(LEAST_FREE_BYTES)));
    }
    String here =
        System.getProperty("os.name")
            + " "
            + System.getProperty("os.arch").replace("amd64", "x86_64");
    String there = "Linux " + host.fact("processor");
    if (!here.equals(there)
        && files().stream().anyMatch(file -> !file.toString().endsWith(".jar"))) {
      problems.add(
          ("it is %s, and the broker to be uploaded is built for %s. Run mqlab on a machine like"
                  + " the hosts.")
              .formatted(there, here));
    }
    return problems;
  }

  Set<Integer> portsOf(String node) {
    return ports.getOrDefault(node, Set.of());
  }

  List<Path> files() {
    return releases.stream().flatMap(release -> release.files().stream()).toList();
  }
}
