//! Maestro's permissions, in the names that back ends share. One list serves every platform, so a
//! permission that this device or app does not have is a note.

use sim_device::{PermissionChange, Setting, SettingKind};
use sim_model::{ErrorCode, Result};

use super::Runner;
use super::commands::Running;
use crate::flow::Permissions;
use crate::literal::Access;

impl Runner<'_> {
    pub(super) async fn set_permissions(
        &mut self,
        app: &str,
        permissions: &Permissions,
        running: &mut Running<'_>,
    ) -> Result<()> {
        let _step = running.call.step().await?;
        self.permit(app, permissions, running).await
    }

    pub(super) async fn permit(
        &self,
        app: &str,
        permissions: &Permissions,
        running: &mut Running<'_>,
    ) -> Result<()> {
        let (all, named): (Vec<_>, Vec<_>) =
            permissions.iter().partition(|(name, _)| name == "all");
        for (name, access) in all.into_iter().chain(named) {
            let access = running.scope.value(access).await?;
            match self.session.device().settings()?.apply(&setting(app, name, access)).await {
                Err(lacking) if lacking.code == ErrorCode::Unsupported => {
                    running.outcome.note_ignored(&lacking);
                }
                Ok(()) if access == Access::Limited => {
                    running.outcome.notes.push(format!("{name} is allowed in full, not limited"));
                }
                applied => applied?,
            }
        }
        Ok(())
    }

    /// Maestro's default, which the flow did not ask for: so its failure is only noted.
    pub(super) async fn permit_all(
        &self,
        app: &str,
        change: PermissionChange,
        running: &mut Running<'_>,
    ) {
        let Ok(settings) = self.session.device().settings() else { return };
        let setting = Setting::Permission { app: app.into(), name: "all".into(), change };
        if settings.supports(SettingKind::Permission).is_ok()
            && let Err(error) = settings.apply(&setting).await
        {
            let note = format!("permissions were left as they are: {}", error.message);
            running.outcome.notes.push(note);
        }
    }
}

fn setting(app: &str, name: &str, access: Access) -> Setting {
    let name = match (name, access) {
        ("location", Access::Always) => "location-always",
        ("medialibrary", _) => "media-library",
        _ => name,
    };
    let change = match access {
        Access::Allow | Access::Always | Access::Limited => PermissionChange::Grant,
        Access::Deny => PermissionChange::Revoke,
        Access::Unset => PermissionChange::Reset,
    };
    Setting::Permission { app: app.into(), name: name.into(), change }
}
