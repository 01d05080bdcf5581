// No failure here stops a save: a memory card, for one, has no rights to keep. The new file starts private,
// and each step that fails leaves it at least as private as the earlier one.

#include "system/linux_access_rights.h"

#include <endian.h>
#include <linux/limits.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "text.h"

namespace bromide::io {
namespace {

constexpr const char* acl_attribute = "system.posix_acl_access";

/// Calls a function like `getxattr`, which fills a buffer. After a failure, errno says why.
template <class Fill>
std::optional<std::string> filled_by(const Fill& fill) {
    std::string bytes(std::max(XATTR_SIZE_MAX, XATTR_LIST_MAX), '\0');
    const ssize_t size = fill(bytes.data(), bytes.size());
    return size < 0 ? std::nullopt : std::optional(bytes.substr(0, size));
}

std::optional<std::string> attribute(const std::filesystem::path& path, const char* name) {
    return filled_by(
        [&](char* bytes, std::size_t size) { return getxattr(path.c_str(), name, bytes, size); });
}

bool set_attribute(int descriptor, const char* name, const std::string& value) {
    return fsetxattr(descriptor, name, value.data(), value.size(), 0) == 0;
}

template <class Predicate>
void copy_attributes(const std::filesystem::path& from, int descriptor, const Predicate& is_wanted) {
    const std::string names = filled_by([&](char* bytes, std::size_t size) {
                                  return listxattr(from.c_str(), bytes, size);
                              }).value_or("");
    for (const char* name = names.c_str(); name < names.data() + names.size();
         name += std::strlen(name) + 1) {
        if (const auto value = is_wanted(name) ? attribute(from, name) : std::nullopt) {
            set_attribute(descriptor, name, *value);
        }
    }
}

/// Not an ACL, nor a privilege or a checksum that belongs to the earlier contents.
bool is_plain_attribute(std::string_view name) {
    return !starts_with(name, "system.") && name != "security.capability" && name != "security.ima" &&
           name != "security.evm";
}

/// When a file gets another group, some people move from "group" to "others", and some the other way. So both
/// get only the rights that both had.
mode_t narrowed_for_another_group(mode_t mode) {
    const mode_t common = (mode >> 3) & mode & S_IRWXO;
    return (mode & S_IRWXU) | common << 3 | common;
}

/// The same for an ACL, in which a named group may have been denied what others have. Named users keep
/// theirs.
std::string narrowed_for_another_group(std::string acl) {
    const auto for_each_entry = [&](const auto& visit) {
        posix_acl_xattr_entry entry{};
        for (std::size_t at = sizeof(posix_acl_xattr_header); at + sizeof entry <= acl.size();
             at += sizeof entry) {
            std::memcpy(&entry, &acl[at], sizeof entry);
            visit(le16toh(entry.e_tag), entry.e_perm);
            std::memcpy(&acl[at], &entry, sizeof entry);
        }
    };
    uint16_t common = 0xffff;
    for_each_entry([&](int tag, uint16_t rights) {
        common &= tag == ACL_USER_OBJ || tag == ACL_USER ? common : rights;
    });
    for_each_entry([&](int tag, uint16_t& rights) {
        rights = tag == ACL_GROUP_OBJ || tag == ACL_OTHER ? common : rights;
    });
    return acl;
}

bool means_no_acl(int error_number) {
    return error_number == ENODATA || error_number == ENOTSUP;
}

void copy_permissions(const std::filesystem::path& earlier, mode_t mode, bool same_group, int descriptor) {
    if (const std::optional<std::string> acl = attribute(earlier, acl_attribute)) {
        // This sets the mode too. The mode alone would give the group all that the ACL's mask allows.
        set_attribute(descriptor, acl_attribute, same_group ? *acl : narrowed_for_another_group(*acl));
        return;
    }
    // The new file may have inherited an ACL from its folder, whose entries the mode would bring to life.
    if (means_no_acl(errno) && (fremovexattr(descriptor, acl_attribute) == 0 || means_no_acl(errno))) {
        fchmod(descriptor, same_group ? mode : narrowed_for_another_group(mode));
    }
    if (same_group) {  // The ACLs of network file systems, such as NFS 4.
        copy_attributes(earlier, descriptor,
                        [](std::string_view name) { return starts_with(name, "system."); });
    }
}

}  // namespace

void copy_access_rights(const std::filesystem::path& earlier, const struct stat& status, int descriptor) {
    constexpr auto same_owner = static_cast<uid_t>(-1);
    copy_attributes(earlier, descriptor, is_plain_attribute);
    const bool same_group = fchown(descriptor, same_owner, status.st_gid) == 0;
    copy_permissions(earlier, status.st_mode & ACCESSPERMS, same_group, descriptor);
    // This comes last, since only a file's owner may do the rest. It takes a privilege that most users lack.
    [[maybe_unused]] const int refused = fchown(descriptor, status.st_uid, static_cast<gid_t>(-1));
}

}  // namespace bromide::io
