package io.mqlab.lab.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.Io;
import java.io.File;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;

/** The folder, private to one user, with a socket for each cluster that the user has up. */
public record ControlFolder(Path path, UserPrincipal user) {
  public static final String VARIABLE = "MQLAB_LAB";

  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");
  private static final String SUFFIX = ".sock";
  // A socket's path may have about 100 bytes. This leaves room for the folder's name and its own.
  private static final int LONGEST_PARENT = 50;
  private static final int LONGEST_STEM = 16;
  // A new socket refuses connections for an instant, as an abandoned one does for good.
  private static final Duration SURELY_ABANDONED = Duration.ofSeconds(10);

  /** Finds or makes it: in {@code TMPDIR} if that is short enough, or else the system's. */
  public static ControlFolder of(Map<String, String> environment) {
    Path parent =
        Path.of(
            Optional.ofNullable(environment.get("TMPDIR"))
                .filter(it -> it.startsWith("/") && it.getBytes(UTF_8).length <= LONGEST_PARENT)
                .orElse("/tmp"));
    try {
      // The JDK takes a user who has no name, as in many containers, for root.
      Path probe = Files.createTempFile(parent, "mqlab-", ".owner");
      UserPrincipal user = Files.getOwner(probe);
      Path path = parent.resolve("mqlab-up-" + Files.getAttribute(probe, "unix:uid"));
      Files.delete(probe);
      try {
        Files.createDirectory(path, PosixFilePermissions.asFileAttribute(PRIVATE));
      } catch (FileAlreadyExistsException fromAnEarlierRun) {
        // It is checked as a new one is.
      }
      ControlFolder folder = new ControlFolder(path, user);
      folder.requirePrivate(path);
      return folder;
    } catch (IOException e) {
      throw new CannotRunException(
          "cannot keep sockets in %s: %s. Set TMPDIR to another folder."
              .formatted(parent, Causes.ofFile(e)),
          e);
    }
  }

  /** The socket that {@link #VARIABLE} names, or else that of the only cluster which is up. */
  public Path find(Map<String, String> environment) {
    String named = environment.getOrDefault(VARIABLE, "");
    if (!named.isEmpty()) {
      Path socket = path.resolve(named);
      if (!socket.toString().endsWith(SUFFIX) || !Files.exists(socket)) {
        throw notUp(named);
      }
      Path folder = Objects.requireNonNull(socket.getParent());
      Io.attempt("look at " + folder, () -> requirePrivate(folder));
      if (!answers(socket)) {
        throw notUp(named);
      }
      return socket;
    }
    List<Path> up = sweep();
    if (up.isEmpty()) {
      throw new CannotRunException(
          "no cluster of yours is up: none has a socket in %s. Start one with 'mqlab up', and wait for its addresses."
              .formatted(path));
    } else if (up.size() > 1) {
      throw new BadInputException(up.size() + " clusters are up. Choose one:" + choices(up));
    }
    return up.get(0);
  }

  /** A name that no other cluster has. */
  Path newSocket(String target) {
    sweep();
    String stem = target.replaceAll("[^\\w-]", "");
    return path.resolve(
        "%s-%08x%s"
            .formatted(
                stem.substring(0, Math.min(stem.length(), LONGEST_STEM)),
                new SecureRandom().nextInt(),
                SUFFIX));
  }

  private CannotRunException notUp(String named) {
    List<Path> up = sweep();
    return new CannotRunException(
        "%s names %s, and no such cluster is up. %s"
            .formatted(
                VARIABLE,
                named,
                up.isEmpty() ? "Start one with 'mqlab up'." : "These are:" + choices(up)));
  }

  private static String choices(List<Path> up) {
    return up.stream().map(it -> "\n  " + VARIABLE + "=" + it).collect(Collectors.joining());
  }

  /** Removes the sockets that killed labs have left, and returns the living ones. */
  private List<Path> sweep() {
    List<Path> up = new ArrayList<>();
    for (Path socket : Io.entries(path)) {
      File file = socket.toFile();
      if (!file.getName().endsWith(SUFFIX)) {
        continue;
      }
      if (answers(socket)) {
        up.add(socket);
      } else if (file.lastModified() < Instant.now().minus(SURELY_ABANDONED).toEpochMilli()) {
        FileUtils.deleteQuietly(file);
      }
    }
    return up;
  }

  private static boolean answers(Path socket) {
    try {
      SocketChannel.open(UnixDomainSocketAddress.of(socket)).close();
      return true;
    } catch (IOException abandoned) {
      return false;
    }
  }

  private Path requirePrivate(Path folder) throws IOException {
    PosixFileAttributes seen =
        Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    if (!seen.owner().equals(user)) {
      throw new CannotRunException(
          ("%s belongs to %s, and only the user who holds a cluster can give it orders. For a"
                  + " cluster of your own, unset %s or set TMPDIR to another folder.")
              .formatted(folder, seen.owner().getName(), VARIABLE));
    } else if (!seen.isDirectory() || !seen.permissions().equals(PRIVATE)) {
      throw new CannotRunException(
          folder
              + " must be a folder that only you can enter (mode 700), since its sockets take"
              + " orders.");
    }
    return folder;
  }
}
