// Replacing a file keeps who may use it, and never lets anyone else in.

#include <bromide/cube.h>
#include <endian.h>
#include <grp.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "child_process.h"
#include "fixtures.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

namespace {

constexpr uid_t owner = 1234, colleague = 1235, guest = 1236;
constexpr gid_t team = 2234, colleagues_own_group = 2235;
constexpr const char* access_acl = "system.posix_acl_access";

/// An ACL as Linux stores it, in which `guest` may read and write. Rights are as in a digit of a mode.
std::string acl_with_guest(uint16_t group_rights, uint16_t others_rights) {
    const posix_acl_xattr_header header{htole32(POSIX_ACL_XATTR_VERSION)};
    std::string acl(reinterpret_cast<const char*>(&header), sizeof header);
    const auto add = [&](uint16_t tag, uint16_t rights, uint32_t id = ACL_UNDEFINED_ID) {
        const posix_acl_xattr_entry entry{htole16(tag), htole16(rights), htole32(id)};
        acl.append(reinterpret_cast<const char*>(&entry), sizeof entry);
    };
    add(ACL_USER_OBJ, 6);
    add(ACL_USER, 6, guest);
    add(ACL_GROUP_OBJ, group_rights);
    add(ACL_MASK, 6);
    add(ACL_OTHER, others_rights);
    return acl;
}

/// Reports a skip if the file system lacks such attributes.
bool set_attribute(const Path& path, const char* name, const std::string& value) {
    const bool done = setxattr(path.c_str(), name, value.data(), value.size(), 0) == 0;
    if (!done) {
        skip("the temporary folder cannot hold " + std::string(name));
    }
    return done;
}

struct Replacing : ScratchFolder {
    Path path = file("a.png");

    /// Reports a skip if this process cannot give files away.
    bool make_earlier_file(uid_t user, mode_t mode) const {
        chmod(file(".").c_str(), 0777);
        write_file(path, bytes_of("earlier"));
        if (chown(path.c_str(), user, team) != 0) {
            skip("giving a file to another user needs root");
            return false;
        }
        return chmod(path.c_str(), mode) == 0;
    }

    std::string replace() const {
        try {
            path.extension() == ".cube" ? save_cube(Look(), path, {2})
                                        : save(Image<uint8_t>(2, 2), path, {95, 1});
            return read_file(path).size() > 50 ? "replaced" : "not replaced";
        } catch (const FileError& error) {
            return error.cause().message() + (error.affects_folder() ? " for the folder" : " for the file");
        }
    }

    std::string replace_as(uid_t user, const std::vector<gid_t>& further_groups) const {
        return in_child_process([&] {
            const bool changed = setgroups(further_groups.size(), further_groups.data()) == 0 &&
                                 setgid(colleagues_own_group) == 0 && setuid(user) == 0;
            return changed ? replace() : "cannot become that user";
        });
    }

    void check_rights(uid_t user, gid_t group, mode_t mode) const {
        struct stat status {};
        REQUIRE(stat(path.c_str(), &status) == 0);
        CHECK(status.st_uid == user);
        CHECK(status.st_gid == group);
        CHECK((status.st_mode & ALLPERMS) == mode);
    }

    std::string attribute(const char* name) const {
        std::string value(256, '\0');
        value.resize(std::max<ssize_t>(getxattr(path.c_str(), name, value.data(), value.size()), 0));
        return value;
    }
};

}  // namespace

TEST_CASE_METHOD(Replacing, "root keeps the owner, group, mode and extended attributes of any kind of file") {
    path = file(GENERATE("a.png", "a.jpg", "a.cube"));
    if (make_earlier_file(owner, 0640) && set_attribute(path, "user.rating", "4")) {
        CHECK(replace() == "replaced");
        check_rights(owner, team, 0640);
        CHECK(attribute("user.rating") == "4");
    }
}

TEST_CASE_METHOD(Replacing, "an ACL stays, and its mask does not become the group's rights") {
    if (make_earlier_file(owner, 0600) && set_attribute(path, access_acl, acl_with_guest(0, 0))) {
        CHECK((GENERATE(false, true) ? replace() : replace_as(owner, {team})) == "replaced");
        check_rights(owner, team, 0660);
        CHECK(attribute(access_acl) == acl_with_guest(0, 0));
    }
}

TEST_CASE_METHOD(Replacing, "a folder's default ACL reaches a new file, but not a replacement") {
    if (make_earlier_file(owner, 0640) &&
        set_attribute(file("."), "system.posix_acl_default", acl_with_guest(4, 0))) {
        CHECK(replace() == "replaced");
        check_rights(owner, team, 0640);
        CHECK(attribute(access_acl).empty());

        path = file("new.png");
        CHECK(replace() == "replaced");
        CHECK(attribute(access_acl) == acl_with_guest(4, 0));
    }
}

TEST_CASE_METHOD(Replacing, "a member of the file's group keeps that group") {
    if (make_earlier_file(owner, 0660)) {
        CHECK(replace_as(colleague, {team}) == "replaced");
        check_rights(colleague, team, 0660);
    }
}

TEST_CASE_METHOD(Replacing, "where the group cannot be kept, the new one gains nothing and nor do others") {
    const auto [before, after] =
        GENERATE(table<mode_t, mode_t>({{0640, 0600}, {0664, 0644}, {0604, 0600}, {04755, 0755}}));
    if (make_earlier_file(owner, before)) {
        CHECK(replace_as(owner, {}) == "replaced");
        check_rights(owner, colleagues_own_group, after);
    }
}

TEST_CASE_METHOD(Replacing, "the same holds for the group's entry in an ACL") {
    if (make_earlier_file(owner, 0600) && set_attribute(path, access_acl, acl_with_guest(6, 4))) {
        CHECK(replace_as(guest, {}) == "replaced");
        CHECK(attribute(access_acl) == acl_with_guest(4, 4));
    }
}

TEST_CASE_METHOD(Replacing, "a write-protected file is told from a read-only folder") {
    if (make_earlier_file(owner, 0444)) {
        CHECK(replace_as(owner, {}) == "Permission denied for the file");
        chmod(path.c_str(), 0644);
        chmod(file(".").c_str(), 0555);
        CHECK(replace_as(owner, {}) == "Permission denied for the folder");
        CHECK(read_file(path) == bytes_of("earlier"));
    }
}
