package io.mqlab.lab.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.CannotRunException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/**
 * A file, or a folder with all that it holds, to be copied to hosts. Links are followed.
 *
 * @param id stands for its name and contents, so that a host is sent it only once
 */
record Upload(Path root, List<Path> members, String id) {
  static Upload of(Path root) {
    try {
      List<Path> members = walk(root);
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      try (OutputStream sink = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
        for (Path member : members) {
          sink.write(
              (nameOf(root, member) + "\0" + Files.isExecutable(member) + "\0").getBytes(UTF_8));
          if (Files.isRegularFile(member)) {
            Files.copy(member, sink);
          }
        }
      }
      return new Upload(root, members, HexFormat.of().formatHex(digest.digest(), 0, 12));
    } catch (IOException | NoSuchAlgorithmException e) {
      throw new CannotRunException("cannot read " + root + ": " + e, e);
    }
  }

  /** Where the root, or something under it, lies in an unpacked archive. */
  String placeOf(Path member) {
    return id + "/" + nameOf(root, member);
  }

  long bytes() {
    return members.stream().mapToLong(member -> member.toFile().length()).sum();
  }

  /** Writes a tar archive, and leaves the stream open. */
  static void pack(List<Upload> uploads, OutputStream out) throws IOException {
    OutputStream buffered = new BufferedOutputStream(out, 1 << 16);
    TarArchiveOutputStream tar = new TarArchiveOutputStream(buffered, "UTF-8");
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    for (Upload upload : uploads) {
      for (Path member : upload.members) {
        boolean folder = Files.isDirectory(member);
        TarArchiveEntry entry = new TarArchiveEntry(upload.placeOf(member) + (folder ? "/" : ""));
        entry.setMode(folder || Files.isExecutable(member) ? 0700 : 0600);
        entry.setSize(folder ? 0 : Files.size(member));
        tar.putArchiveEntry(entry);
        if (!folder) {
          Files.copy(member, tar);
        }
        tar.closeArchiveEntry();
      }
    }
    tar.putArchiveEntry(new TarArchiveEntry(".whole"));
    tar.closeArchiveEntry();
    tar.finish();
    buffered.flush();
  }

  private static String nameOf(Path root, Path member) {
    return Objects.requireNonNull(root.getFileName()).resolve(root.relativize(member)).toString();
  }

  private static List<Path> walk(Path root) throws IOException {
    List<Path> members = new ArrayList<>();
    Files.walkFileTree(
        root,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            members.add(folder);
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            // Unpacked packages hold links that lead nowhere.
            if (attributes.isRegularFile()) {
              members.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            return e instanceof FileSystemLoopException
                ? FileVisitResult.CONTINUE
                : super.visitFileFailed(file, e);
          }
        });
    Collections.sort(members);
    return members;
  }
}
