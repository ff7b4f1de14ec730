package io.mqlab.api.deploy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds programs on this machine, and fetches libraries and programs into mqlab's cache. */
public interface Artifacts {
  /** The jars of these {@code group:artifact:version} coordinates and of all that they need. */
  List<Path> classPath(List<String> coordinates);

  /** Flags that make a JVM with exactly this class path start sooner, from its second run on. */
  List<String> quickStart(List<Path> jars);

  /** The program of this name on the search path. */
  Optional<Path> program(String name);

  /**
   * A folder, laid out as {@code /} is, that holds these packages of the distribution and whatever
   * they need that this machine lacks. Nothing is installed, and root is not needed. Empty unless
   * this is Debian, Ubuntu or one of their kin.
   */
  Optional<Path> unpackedPackages(List<String> names);

  /**
   * A server that is one program: from the user's {@code --broker-home} if there is one, or else
   * from this machine, or else from the distribution's package.
   */
  default Installation executable(String name, String debianPackage, @Nullable Path home) {
    Path program =
        home != null
            ? within(home, name, "", "bin")
                .orElseThrow(
                    () ->
                        new BadInputException(home + " holds no " + name + " or bin/" + name + "."))
            : program(name)
                .or(
                    () ->
                        unpackedPackages(List.of(debianPackage))
                            .flatMap(root -> within(root, name, "usr/bin", "usr/sbin")))
                .orElseThrow(
                    () ->
                        new CannotRunException(
                            name + " is not installed. Install it, or give --broker-home."));
    // Only a running server tells its version.
    return new Installation("from " + program.getParent(), List.of(program));
  }

  private static Optional<Path> within(Path root, String name, String... folders) {
    return Stream.of(folders)
        .map(folder -> root.resolve(folder).resolve(name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }
}
