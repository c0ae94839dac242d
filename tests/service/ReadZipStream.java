import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Prints NAME:SHA-256 for each entry of the ZIP on standard input. */
class ReadZipStream {
    public static void main(String[] arguments) throws Exception {
        ZipInputStream zip = new ZipInputStream(System.in);
        for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(zip.readAllBytes());
            System.out.println(entry.getName() + ":" + HexFormat.of().formatHex(digest));
        }
    }
}
