package io.mqlab.rabbitmq.deploy;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Io;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.ClusterSpec;
import io.mqlab.rabbitmq.settings.ServerVersion;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** RabbitMQ's files, and the Erlang that runs them. */
public record Installer(ServerVersion version, Path home, Path erts, List<Path> libraries) {
  // The server's own dependencies, named so that none is left out for being installed already.
  private static final List<String> PACKAGES =
      Stream.concat(
              Stream.of("rabbitmq-server"),
              Stream.of(
                      "base",
                      "asn1",
                      "crypto",
                      "eldap",
                      "inets",
                      "mnesia",
                      "os-mon",
                      "parsetools",
                      "public-key",
                      "runtime-tools",
                      "ssl",
                      "syntax-tools",
                      "tools",
                      "xmerl")
                  .map(name -> "erlang-" + name))
          .toList();
  // Where the makers' archive, Linux packages, conda and Homebrew put them, below a prefix.
  private static final List<String> HOMES =
      List.of(
          "",
          "lib/rabbitmq_server-*",
          "lib/rabbitmq",
          "lib*/rabbitmq/lib/rabbitmq_server-*",
          "usr/lib/rabbitmq/lib/rabbitmq_server-*");
  private static final List<String> ERLANGS = List.of("erlang", "lib/erlang", "lib64/erlang");
  private static final String CORE = "plugins/rabbit-[0-9]*";

  public static Installer find(ClusterSpec cluster, Artifacts artifacts) {
    Path given = cluster.home();
    Installer found;
    if (given != null) {
      Optional<Path> home = homeBelow(given);
      refuseIf(
          home.isEmpty(), given + " holds no RabbitMQ: it has no plugins/rabbit-VERSION folder.");
      found = at(home.orElseThrow(), artifacts, List.of());
    } else {
      found =
          artifacts
              .program("rabbitmq-server")
              .flatMap(script -> homeBelow(twoUp(script)))
              .map(home -> at(home, artifacts, List.of()))
              .filter(installed -> installed.is(cluster.version()))
              .orElseGet(() -> unpacked(artifacts));
    }
    if (!found.is(cluster.version())) {
      throw new CannotRunException(
          "this machine offers RabbitMQ %s, not %s. Unpack that release, and give --broker-home."
              .formatted(found.version(), cluster.version()));
    }
    return found;
  }

  public static Installer of(Installation installation) {
    List<Path> files = installation.files();
    return new Installer(
        ServerVersion.of(installation.version()),
        files.get(0),
        files.get(1),
        files.subList(3, files.size()));
  }

  /** With Erlang's root, which another machine needs whole. */
  public Installation installation() {
    return new Installation(
        version.text(),
        Stream.concat(Stream.of(home, erts, erlangRoot()), libraries.stream()).toList());
  }

  Path erlangRoot() {
    return Objects.requireNonNull(erts.getParent());
  }

  /** The files that define the names in {@code rabbitmq.conf}, for these of its applications. */
  public List<Path> schemas(List<String> applications) {
    return applications.stream()
        .flatMap(name -> below(home, "plugins/" + name + "-[0-9]*/priv/schema/*.schema").stream())
        .toList();
  }

  private boolean is(@Nullable String wanted) {
    return wanted == null || (version.text() + ".").startsWith(wanted + ".");
  }

  private static Installer unpacked(Artifacts artifacts) {
    Optional<Path> unpacked = artifacts.unpackedPackages(PACKAGES);
    if (unpacked.isEmpty()) {
      throw new CannotRunException(
          "RabbitMQ is not installed. Install version 3.10 or later (the package rabbitmq-server,"
              + " or 'brew install rabbitmq'), or install Erlang, unpack RabbitMQ's generic Unix"
              + " archive and give --broker-home. Its service need not run.");
    }
    Path root = unpacked.get();
    Path home =
        homeBelow(root)
            .orElseThrow(
                () -> new CannotRunException(root + " is damaged. Delete it, and try again."));
    List<Path> libraries = new ArrayList<>(below(root, "usr/lib/*-linux-*"));
    libraries.addAll(below(root, "lib/*-linux-*"));
    return at(home, artifacts, libraries);
  }

  /** An Erlang that was installed along with it comes before the one on the search path. */
  private static Installer at(Path home, Artifacts artifacts, List<Path> libraries) {
    Stream<Path> nearby =
        Stream.iterate(home, Objects::nonNull, Path::getParent)
            .limit(4)
            .flatMap(folder -> ERLANGS.stream().map(folder::resolve));
    Stream<Path> searched =
        artifacts.program("erl").stream()
            .map(Installer::twoUp)
            .flatMap(prefix -> Stream.of(prefix, prefix.resolve("lib/erlang")));
    Path erts =
        Stream.concat(nearby, searched)
            .flatMap(root -> below(root, "erts-*/bin/erlexec").stream())
            .map(program -> program.resolve("../..").normalize())
            .findFirst()
            .orElseThrow(
                () ->
                    new CannotRunException(
                        "the RabbitMQ in %s needs Erlang. Install it, so that 'erl' is on the PATH."
                            .formatted(home)));
    String core = below(home, CORE).get(0).getFileName().toString();
    return new Installer(
        ServerVersion.of(core.substring("rabbit-".length())), home, erts, libraries);
  }

  private static Optional<Path> homeBelow(Path prefix) {
    return HOMES.stream()
        .flatMap(pattern -> below(prefix, pattern).stream())
        .filter(home -> !below(home, CORE).isEmpty())
        .findFirst();
  }

  /** The prefix under which a program really lies. */
  private static Path twoUp(Path program) {
    return Io.attempt("follow " + program, () -> program.toRealPath().resolve("../..").normalize());
  }

  /** What a pattern with wildcards matches, the last by name first. */
  private static List<Path> below(Path folder, String pattern) {
    if (pattern.isEmpty()) {
      return List.of(folder);
    }
    if (!Files.isDirectory(folder) || !Files.isReadable(folder)) {
      return List.of();
    }
    String[] steps = pattern.split("/", 2);
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, steps[0])) {
      entries.forEach(entry -> found.addAll(below(entry, steps.length == 2 ? steps[1] : "")));
    } catch (IOException e) {
      throw Io.failure("read " + folder, e);
    }
    found.sort(Comparator.reverseOrder());
    return found;
  }
}
