package io.mqlab.lab.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Io;
import io.mqlab.api.Words;
import io.mqlab.lab.Commands;
import io.mqlab.lab.ScratchFolder;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/**
 * Unpacks the distribution's packages into the cache. apt runs on lists and archives of its own, so
 * it needs no root, changes nothing on the system, and still checks every signature.
 */
record DebianPackages(Cache cache, Fetcher fetcher) {
  private static final Duration DOWNLOAD_TIME = Duration.ofMinutes(15);
  // The system's hooks tidy the system's own folders.
  private static final String NO_HOOKS =
      """
      #clear APT::Update::Pre-Invoke;
      #clear APT::Update::Post-Invoke;
      #clear APT::Update::Post-Invoke-Success;
      #clear APT::Install::Pre-Invoke;
      #clear APT::Install::Post-Invoke-Success;
      Debug::NoLocking "true";
      Acquire::Languages "none";
      Acquire::Retries "3";
      """;

  Optional<Path> unpack(List<String> names) {
    if (Commands.find("apt-get").isEmpty() || Commands.find("dpkg-deb").isEmpty()) {
      return Optional.empty();
    }
    try {
      // A home folder may be shared by machines of different kinds.
      String system = Files.readString(Path.of("/etc/os-release")) + System.getProperty("os.arch");
      String id = UUID.nameUUIDFromBytes((system + names).getBytes(UTF_8)).toString();
      Path root = cache.folder("packages").resolve(names.get(0) + "-" + id.substring(0, 8));
      return Optional.of(
          Files.isDirectory(root)
              ? root
              : fetcher.fetch(Words.list(names), () -> fetch(names, root)));
    } catch (IOException e) {
      throw Io.failure("use the cache " + cache.path(), e);
    }
  }

  private Path fetch(List<String> names, Path root) throws IOException {
    if (Files.isDirectory(root)) {
      // Another run was quicker.
      return root;
    }
    try (ScratchFolder work = ScratchFolder.createIn(Objects.requireNonNull(root.getParent()))) {
      Path archives = work.path().resolve("archives");
      Files.createDirectories(archives.resolve("partial"));
      Files.createDirectories(work.path().resolve("lists/partial"));
      apt(work.path(), names, List.of("update"));
      apt(
          work.path(),
          names,
          Commands.join(
              List.of("install", "--download-only", "--reinstall", "--no-install-recommends"),
              names));
      Path unpacked = work.path().resolve("root");
      try (DirectoryStream<Path> packages = Files.newDirectoryStream(archives, "*.deb")) {
        for (Path each : packages) {
          run(
              names,
              List.of(
                  Commands.locate("dpkg-deb"), "--extract", each.toString(), unpacked.toString()));
        }
      }
      // The folder gets its name only when it is whole.
      return Files.move(unpacked, root, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private void apt(Path work, List<String> names, List<String> arguments) throws IOException {
    Path settings = Files.writeString(work.resolve("apt.conf"), NO_HOOKS);
    List<String> command =
        new ArrayList<>(List.of(Commands.locate("apt-get"), "-qq", "-c", settings.toString()));
    for (String option :
        List.of(
            "Dir::State::Lists=" + work.resolve("lists"),
            "Dir::State::extended_states=" + work.resolve("extended_states"),
            "Dir::Cache=" + work,
            "Dir::Cache::Archives=" + work.resolve("archives"),
            "Dir::Log=" + work,
            "APT::Sandbox::User=" + System.getProperty("user.name"))) {
      command.addAll(List.of("-o", option));
    }
    run(names, Commands.join(command, arguments));
  }

  private static void run(List<String> names, List<String> command) {
    Commands.Output output = Commands.runInForeground(command, DOWNLOAD_TIME);
    if (!output.succeeded()) {
      // A mirror's address may hold a password.
      String error = output.text().lines().reduce("", (earlier, last) -> last);
      throw new CannotRunException(
          ("cannot fetch %s from this distribution: %s. Check the network, install it yourself, or"
                  + " give --broker-home.")
              .formatted(Words.list(names), error.replaceAll("://\\S*@", "://")));
    }
  }
}
